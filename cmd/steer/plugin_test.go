package main_test

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestCustomBinary builds the example of docs/plugins.md, which must work at both layers as the stock binary does.
func TestCustomBinary(t *testing.T) {
	t.Parallel()
	if err := build(filepath.Join(binDir, "custom-steer"), "../../docs/plugin"); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Files: []string{"testdata/custom_binary.txtar"}, Setup: setup, Cmds: commands, RequireExplicitExec: true})
}
