package main_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/steer/steer/"

// mayImport is the order of docs/architecture.md. A package may import what its row lists, and its own internal
// packages. The row with the longest matching path applies.
var mayImport = map[string]string{
	"engine/argv":       "",
	"engine/config":     "",
	"engine/shell":      "engine/argv",
	"engine/journal":    "engine/config",
	"engine":            core,
	"gitplugin/repo":    "",
	"gitplugin":         core + " gitplugin/repo",
	"gitplugin/scripts": git,
	"engine/defaults":   git + " shim/agent/wired",
	"shim/agent/wired":  "",
	"githubplugin":      git,
	"hooks":             git,
	"shim":              git + " shim shim/agent",
	"install":           git + " shim shim/agent shim/agent/wired",
}

const (
	core = "engine engine/argv engine/config engine/journal engine/shell"
	git  = core + " gitplugin gitplugin/repo"
)

// costly are imports that would slow every shell start.
var costly = []string{"net/http", "github.com/go-git/go-git/v5", "github.com/go-git/go-git/v5/plumbing/object", "mvdan.cc/sh/v3/interp"}

func TestImportsGoOneWay(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		imports := strings.Fields(line)
		pkg, row := strings.TrimPrefix(imports[0], module), ""
		for path := range mayImport {
			if strings.HasPrefix(pkg+"/", path+"/") && len(path) > len(row) {
				row = path
			}
		}
		program := strings.HasPrefix(pkg, "cmd/") || strings.HasPrefix(pkg, "docs/")
		if row == "" && !program {
			t.Errorf("%s has no row in mayImport", pkg)
		}
		for _, path := range imports[1:] {
			own, ours := strings.CutPrefix(path, module)
			if slices.Contains(costly, path) ||
				ours && !program && !strings.HasPrefix(own, row+"/internal/") && !slices.Contains(strings.Fields(mayImport[row]), own) {
				t.Errorf("%s must not import %s", pkg, path)
			}
		}
	}
}
