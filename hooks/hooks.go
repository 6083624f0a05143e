// Package hooks is steer's git layer. For one git hook it checks the actions against the rules,
// runs the config's jobs, then runs the hook that was there before steer.
package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/gitplugin"
	"github.com/steer/steer/gitplugin/repo"
)

// Call is git's call of one hook.
type Call struct {
	Hook string
	Args []string
	Next string // the hook that git would have run without steer; it need not exist

	// RulesOnly is for a git whose hooks were switched off: no job runs, and no other hook.
	RulesOnly bool

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// withInput are the hooks to which git writes on standard input.
var withInput = []string{"pre-push", "post-rewrite", "reference-transaction"}

// Run checks the hook's actions, runs its jobs and then call.Next, and returns the exit status for git.
// An error means that the hook could not do its work, and must fail.
func Run(e *engine.Engine, call Call) (status int, err error) {
	var input []byte
	if slices.Contains(withInput, call.Hook) {
		if input, err = io.ReadAll(call.Stdin); err != nil {
			return 1, fmt.Errorf("read the input of %s: %w", call.Hook, err)
		}
	}
	r, err := repo.Here()
	if err != nil {
		return 1, err
	}
	actions, err := gitplugin.HookActions(r, call.Hook, call.Args, string(input))
	if err != nil || !check(e, r, call, actions) {
		return 1, err
	}
	if call.RulesOnly {
		return 0, nil
	}
	if err := extendPath(e); err != nil {
		return 1, err
	}
	if jobs := jobsFor(e, call.Hook); jobs != nil {
		report, err := (&runner{Call: call, input: input, engine: e, repo: r, actions: actions}).run(jobs)
		if err != nil {
			return 1, err
		}
		if !report.Passed {
			status = 1
		}
	}
	// After a post- hook there is nothing left to stop, and the next hook may have work to finish.
	if status != 0 && !strings.HasPrefix(call.Hook, "post-") {
		return status, nil
	}
	next, err := runNext(e, r, call, input)
	return max(status, next), err
}

func check(e *engine.Engine, r *repo.Repo, call Call, actions []*engine.Action) (passed bool) {
	verdict := e.Judge(actions, engine.Here(engine.GitLayer))
	// One commit goes through several hooks. The first speaks about the config; the one that cannot be skipped logs.
	speaks := call.Hook == "pre-commit" || call.Hook == "pre-push"
	switch {
	case verdict.Block != nil && call.Hook == "pre-push":
		fmt.Fprint(call.Stderr, verdict.Message("The push was blocked, and nothing was sent"))
	case verdict.Block != nil:
		fmt.Fprint(call.Stderr, verdict.Message("The commit was blocked and not made"))
		if advice := backOut(r, call.Hook, call.Args); advice != "" {
			fmt.Fprintln(call.Stderr, advice)
		}
	case speaks && e.Config.Pending != nil && e.Config.Pending.Problems() == nil:
		fmt.Fprintln(call.Stderr, "steer:", e.Notice())
	}
	if speaks || verdict.Block != nil {
		fmt.Fprint(call.Stderr, verdict.Complaints())
	}
	if verdict.Block != nil || call.Hook != "pre-commit" || r.Rebasing() {
		if err := verdict.Record(call.Hook); err != nil {
			fmt.Fprintf(call.Stderr, "steer: warning: %v\n", err)
		}
	}
	return verdict.Block == nil
}

func runNext(e *engine.Engine, r *repo.Repo, call Call, input []byte) (int, error) {
	var off []string
	if project := projectFile(e); len(declared(project, call.Hook)) > 0 {
		off = readReplaces(project.Get("replaces"))
	}
	if info, err := os.Stat(call.Next); err == nil && !info.IsDir() && info.Mode()&0o111 != 0 {
		// Through sh, so that a script with no #! line runs as it does under git.
		cmd := exec.Command("/bin/sh", slices.Concat([]string{"-c", `exec "$0" "$@"`, call.Next}, call.Args)...)
		cmd.Env = append(os.Environ(), off...)
		// A hook manager that is switched off no longer calls git-lfs either.
		if status, err := pass(cmd, call, input); status != 0 || err != nil || off == nil {
			return status, err
		}
	}
	if call.Hook == "pre-push" && usesLFS(r) {
		return pass(exec.Command("git", slices.Concat([]string{"lfs", "pre-push"}, call.Args)...), call, input)
	}
	return 0, nil
}

// pass runs a command in the hook's place.
func pass(cmd *exec.Cmd, call Call, input []byte) (int, error) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = call.Stdin, call.Stdout, call.Stderr
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(exit.ExitCode(), 1), nil
	}
	return 0, err
}

// usesLFS reports whether git-lfs holds objects here. It cannot add its own hook where steer's already is,
// and without one a push would go out with pointers to objects that were never uploaded.
func usesLFS(r *repo.Repo) bool {
	objects, _ := os.ReadDir(filepath.Join(r.CommonDir, "lfs", "objects"))
	return len(objects) > 0
}

// backOut tells how to undo what git leaves half done when a hook stops a commit. It returns "" if nothing is.
func backOut(r *repo.Repo, hook string, args []string) string {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(r.GitDir, name))
		return err == nil || name != "MERGE_HEAD" && r.HasCommit(name) // reftable keeps the others as refs
	}
	switch {
	case hook == "pre-push" || r.Rebasing():
	case has("MERGE_HEAD"):
		return "The merge is left half done: back out with `git merge --abort`."
	case has("CHERRY_PICK_HEAD"):
		return "The cherry-pick is left half done: back out with `git cherry-pick --abort`."
	case has("REVERT_HEAD"):
		return "The revert is left half done: back out with `git revert --abort`."
	case len(args) > 0:
		if text, _ := os.ReadFile(args[0]); strings.Contains(string(text), "This reverts commit ") {
			return "If this was `git revert`, its changes are left staged: back out with `git reset --merge`."
		}
	}
	return ""
}
