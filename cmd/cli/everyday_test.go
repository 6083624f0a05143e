package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/steer/steer/engine"
)

// everydayProject makes a repository on a feature branch, with the scripts that the commands name.
const everydayProject = `git init -q --bare origin.git && git init -q -b main app && cd app && mkdir src scripts web &&
cat >package.json <<'END'
{"scripts": {"dev": "vite", "start": "next start", "build": "tsc && vite build", "test": "jest", "test:unit": "jest src",
  "lint": "eslint .", "typecheck": "tsc --noEmit", "clean": "rm -rf dist", "build:dev": "vite build --mode development"}}
END
printf 'all:\n\tcc -o app main.c\ntest: all\n\t./app --test\nclean:\n\trm -rf $(OUT) app\n' >Makefile
printf '#!/bin/sh\nset -eu\ncd "$(dirname "$0")/.."\nnpm test -- "$@"\n' >scripts/test.sh
printf '#!/bin/bash\nroot=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)\nrm -rf "$root"/dist/*\n' >scripts/clean.sh
chmod +x scripts/*.sh && touch README.md src/index.ts web/index.html package-lock.json
git add . && git -c user.name=Test -c user.email=test@example.invalid commit -qm start && git tag v1.0.0 &&
git remote add origin ../origin.git && git switch -qc topic && git push -qu origin main topic`

// TestEverydayCommandsPass judges, and never runs, what agents do all day.
func TestEverydayCommandsPass(t *testing.T) {
	text, err := os.ReadFile("testdata/everyday.txt")
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	t.Setenv("HOME", filepath.Join(root, "home"))
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, "")
	}
	env := []string{"HOME=" + os.Getenv("HOME"), "PATH=" + os.Getenv("PATH"), "USER=test"}
	setup := exec.Command("sh", "-ec", everydayProject)
	setup.Dir, setup.Env = root, env
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	dir := filepath.Join(root, "app")
	t.Chdir(dir)
	e := engine.Open(shipped())
	judge := func(command string) *engine.Verdict {
		return e.Script(command, engine.Request{Layer: engine.AgentLayer, Dir: dir, Env: env})
	}
	if judge("git switch main && git commit").Block == nil {
		t.Fatal("the rules are not in force")
	}

	seen := map[string]bool{}
	for entry := range strings.SplitSeq(strings.NewReplacer("\n| ", "\x00", "\n|", "\x00").Replace(string(text)), "\n") {
		command := strings.ReplaceAll(entry, "\x00", "\n")
		if command == "" || command[0] == '#' {
			continue
		}
		if seen[command] {
			t.Errorf("listed twice: %s", command)
		}
		seen[command] = true
		if verdict := judge(command); verdict.Block != nil {
			t.Errorf("blocked by %s: %s", verdict.Block.Rule, command)
		} else if verdict.Warnings != nil {
			t.Errorf("warned %q: %s", verdict.Warnings, command)
		}
	}
	if t.Logf("%d commands", len(seen)); len(seen) < 1000 {
		t.Error("there should be at least 1,000")
	}
}
