package hooks

import (
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/steer/steer/engine/config"
)

func value(text string) *config.Node {
	data, _ := json.Marshal(map[string]string{"key": text})
	return config.Parse("test.json", data).Get("key")
}

func TestGlobs(t *testing.T) {
	for _, test := range []struct{ glob, in, out string }{
		{"*.go", "a.go x/y/a.go .hidden/.a.go", "a.gox a.GO chart.go/README.md"},
		{"*.{js,ts}", "a.js x/a.ts", "a.tsx"},
		{"src/*.js", "src/a.js", "src/x/a.js x/src/a.js"},
		{"src/**/*.js", "src/a.js src/x/y/a.js", "a.js"},
		{"./src/**", "src/a src/x/a", "x/src/a"},
		{"vendor", "vendor vendor/a x/vendor/y/a", "vendored/a"},
		{"vendor/", "vendor/a x/vendor/a", "vendor"},
		{"/go.mod", "go.mod", "x/go.mod"},
		{`app/\[id\].js`, "app/[id].js", "app/i.js"},
	} {
		g := readGlobs(value(test.glob))
		for want, paths := range map[bool]string{true: test.in, false: test.out} {
			for _, path := range strings.Fields(paths) {
				if g.match(path) != want {
					t.Errorf("%s matches %s: want %v", test.glob, path, want)
				}
			}
		}
	}
}

func TestPlaceholder(t *testing.T) {
	for run, want := range map[string]string{
		`lint {files}`:                      `lint 'a b'`,
		`lint "{files}" && fmt '{files}'`:   `lint 'a b' && fmt 'a b'`,
		`for f in {files}; do x "$f"; done`: `for f in 'a b'; do x "$f"; done`,
		`echo "é $(cat {files})"`:           `echo "é $(cat 'a b')"`,
		`echo ${files} # {files}`:           `echo ${files} # {files}`,
		`echo "all {files}"`:                "",
		`lint --only={files}`:               "",
		"echo `cat {files}`":                "",
		"cat <<EOF\n{files}\nEOF":           "",
		`cat <{files}`:                      "",
		`x={files}`:                         "",
		`lint {files} (`:                    "",
	} {
		n := value(run)
		s := readScript(n)
		if problems := n.File().Problems(); (problems != nil) != (want == "") {
			t.Errorf("%s: problems are %v", run, problems)
		} else if want != "" && !slices.Equal(s.expand([]string{"a b"}), []string{want}) {
			t.Errorf("%s became %q, want %q", run, s.expand([]string{"a b"}), want)
		}
	}
}

// The real shell hands back whatever names it is given, however many.
func TestNamesSurviveTheShell(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	pieces := []string{"'", `"`, `\`, "$x", "`", " ", "\n", "*", "{files}", "é", "\xff", ";", "#", "~", "a"}
	var names, got []string
	for range 8000 {
		name := ""
		for range 1 + random.IntN(20) {
			name += pieces[random.IntN(len(pieces))]
		}
		names = append(names, name)
	}
	texts := readScript(value(`: {files}; printf '%s\0' {files}`)).expand(names)
	for _, text := range texts {
		out, err := exec.Command("/bin/sh", "-c", text).Output()
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")...)
	}
	if len(texts) < 2 || !slices.Equal(got, names) {
		t.Errorf("%d names in %d batches came back as %d, or changed", len(names), len(texts), len(got))
	}
}

func TestStages(t *testing.T) {
	for run, want := range map[string]bool{
		"fmt {files} && git add {files}":   true,
		"ls | xargs git stage":             true,
		"git update-index --again":         true,
		"cd web && npx lint-staged@16":     true,
		"node_modules/.bin/lint-staged -q": true,
		"echo 'now git add it'":            false,
		"git diff # then git add":          false,
		"lint lint-staged.config.js":       false,
	} {
		if got := readScript(value(run)).stages(); got != want {
			t.Errorf("%s: got %v", run, got)
		}
	}
}
