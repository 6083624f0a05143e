package main_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// binDir holds the real binary, built once for all tests.
var binDir string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "steer-bin-")
	if err == nil {
		binDir = dir
		err = build(filepath.Join(dir, "steer"), ".")
	}
	status := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		status = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

func build(target, pkg string) error {
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", target, pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", pkg, err, out)
	}
	return nil
}

// TestScripts runs testdata/TOPIC/BEHAVIOUR.txtar, each with a cleared environment and a throwaway HOME.
func TestScripts(t *testing.T) {
	topics, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range topics {
		dir := filepath.Join("testdata", topic.Name())
		if scripts, _ := filepath.Glob(filepath.Join(dir, "*.txtar")); len(scripts) == 0 {
			continue
		}
		t.Run(topic.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{Dir: dir, Setup: setup, Cmds: commands, RequireExplicitExec: true})
		})
	}
}

const gitConfig = "[user]\n\tname = Test\n\temail = test@example.invalid\n[init]\n\tdefaultBranch = main\n[advice]\n\tdetachedHead = false\n"

func setup(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Setenv("HOME", home)
	env.Setenv("PATH", binDir+":"+env.Getenv("PATH"))
	env.Setenv("LANG", "C.UTF-8")
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	if err := os.MkdirAll(home, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o644)
}

// commands are those that scripts have besides testscript's own.
var commands = map[string]func(*testscript.TestScript, bool, []string){
	// repo DIR [BRANCH] makes DIR a repository, with whatever files it holds committed on main and pushed to
	// DIR.git, and enters it. With BRANCH, it then creates, pushes and checks out that branch.
	"repo": func(ts *testscript.TestScript, _ bool, args []string) {
		const script = `git init -q --bare "$1.git" && git init -q "$1" && cd "$1" && echo one >>README.md && git add . &&
			git commit -q -m start && git remote add origin "$PWD.git" && git push -q -u origin main &&
			if [ -n "$2" ]; then git switch -q -c "$2" && git push -q -u origin "$2"; fi`
		ts.Check(ts.Exec("sh", append([]string{"-c", script, "sh"}, args...)...))
		ts.Check(ts.Chdir(args[0]))
	},
	// agent SCRIPT runs a script the way an agent's shell tool does, through the shim.
	"agent": func(ts *testscript.TestScript, neg bool, args []string) {
		if err := ts.Exec("steer", "exec", "--", "bash", "-c", args[0]); (err != nil) != neg {
			ts.Fatalf("agent: error is %v, want failure: %v", err, neg)
		}
	},
	// status N PROGRAM [ARG...] requires an exit status.
	"status": func(ts *testscript.TestScript, _ bool, args []string) {
		got := 0
		if err := ts.Exec(args[1], args[2:]...); err != nil {
			exit, ok := errors.AsType[*exec.ExitError](err)
			if !ok {
				ts.Fatalf("%v", err)
			}
			got = exit.ExitCode()
		}
		if strconv.Itoa(got) != args[0] {
			ts.Fatalf("exit status %d, want %s", got, args[0])
		}
	},
	"verdicts": verdicts,
}

// verdicts FILE judges commands with `steer check`, in the current directory. It runs none of them.
// Each line of FILE is "allow: COMMAND" or "RULE: COMMAND". A line that starts with "|" continues the command,
// and one that starts with "#" is a comment.
func verdicts(ts *testscript.TestScript, _ bool, args []string) {
	var wrong []string
	judged := 0
	text := strings.NewReplacer("\n| ", "\x00", "\n|", "\x00").Replace(ts.ReadFile(args[0]))
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		want, command, _ := strings.Cut(strings.ReplaceAll(line, "\x00", "\n"), ": ")
		if got := verdictOf(ts, command); got != want {
			wrong = append(wrong, fmt.Sprintf("want %s, got %s: %s", want, got, command))
		}
		judged++
	}
	if len(wrong) > 0 || judged == 0 {
		ts.Fatalf("%d of %d wrong:\n%s", len(wrong), judged, strings.Join(wrong, "\n"))
	}
}

func verdictOf(ts *testscript.TestScript, command string) string {
	cmd := exec.Command(filepath.Join(binDir, "steer"), "check", "--json", "-")
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = ts.MkAbs("."), strings.NewReader(command), &stderr
	for _, name := range []string{"HOME", "PATH", "LANG", "TMPDIR", "GIT_CONFIG_NOSYSTEM", "STEER_SESSION"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	out, _ := cmd.Output()
	var result struct{ Verdict, Rule string }
	switch status := cmd.ProcessState.ExitCode(); {
	case json.Unmarshal(out, &result) != nil:
	case status == 0 && result.Verdict == "allow":
		return "allow"
	case status == 1 && result.Verdict == "block":
		return result.Rule
	}
	return fmt.Sprintf("%s (%s%s)", cmd.ProcessState, out, &stderr)
}
