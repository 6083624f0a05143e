package carry

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func FuzzExportsComeBack(f *testing.F) {
	f.Add("rule: it's \"$(so)\" — `x`\nother: y", "git commit\nmore")
	f.Add("", "")
	f.Add("~/{a,b}* # added by steer", "x")
	f.Fuzz(func(t *testing.T, value, script string) {
		if strings.Contains(value, "\x00") { // no environment holds one
			t.Skip()
		}
		want := []string{"STEER_OVERRIDE=" + value}
		if env, rest := CutExports(WithExports(want, script)); !slices.Equal(env, want) || rest != script {
			t.Errorf("got %q and %q", env, rest)
		}
	})
}

func TestOtherExportsAreLeftInTheScript(t *testing.T) {
	for _, line := range []string{
		"export PATH=/x", "export STEER_SKIP=all", "export STEER_A=$(run)", "export STEER_A=b; run", "run STEER_A=b",
		`export GIT_CONFIG_PARAMETERS="'core.hooksPath=/dev/null'"`,
	} {
		script := line + exportsEnd + "\nls"
		if env, rest := CutExports(script); env != nil || rest != script {
			t.Errorf("%s: got %q and %q", line, env, rest)
		}
	}
}

func TestOldNotesGrantNothing(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	slot := Running("../a session")
	if err := slot.Put(Note{Env: []string{"A=b"}}); err != nil || slot.Get().Env == nil {
		t.Fatalf("the note was not kept: %v", err)
	}
	dir, _ := notesDir()
	if err := os.Chtimes(filepath.Join(dir, string(slot)), time.Time{}, time.Now().Add(-noteLife)); err != nil {
		t.Fatal(err)
	}
	if slot.Get().Env != nil {
		t.Error("an old note counts")
	}
	Sweep()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
