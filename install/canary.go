package install

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/steer/steer/gitplugin/repo"
	"github.com/steer/steer/shim"
	"github.com/steer/steer/shim/agent"
)

// Each Try function runs what git or an agent would run, with shim.Canary, and returns nil only if that is blocked.

const (
	canaryBlock = "[steering:" + shim.CanaryRule + "@steer]"
	reinstall   = "run `steer install`"
)

// trial is one run of a program.
type trial struct {
	args, env []string
	dir       string
	stdin     []byte

	status         int
	stdout, stderr bytes.Buffer
}

func (t *trial) run() *trial {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, t.args[0], t.args[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = t.dir, append(os.Environ(), t.env...), time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(t.stdin), &t.stdout, &t.stderr
	err := cmd.Run()
	if t.status = cmd.ProcessState.ExitCode(); t.status < 0 {
		fmt.Fprint(&t.stderr, err)
	}
	return t
}

func (t *trial) gap(passed bool) *Gap {
	if passed {
		return nil
	}
	said, _, _ := strings.Cut(strings.TrimSpace(t.stderr.String()), "\n")
	return &Gap{"the canary did not get steer's verdict: " + cmp.Or(said, "it was let through"), reinstall}
}

// TryShim tries each shell of the installed shim.
func TryShim() *Gap {
	binary, err := BinaryPath()
	if err != nil {
		return &Gap{err.Error(), reinstall}
	}
	for _, name := range shells() {
		t := (&trial{args: []string{filepath.Join(shimDir(binary), name), "-c", shim.Canary}}).run()
		if gap := t.gap(t.status == shim.ExitBlocked && strings.Contains(t.stderr.String(), canaryBlock)); gap != nil {
			return gap
		}
	}
	return nil
}

// TryGitHook tries the file that git would run for a hook in this work tree, with the variable set that asks
// for the canary. A hook that steer did not write is never run.
func TryGitHook(r *repo.Repo, hook, variable string) *Gap {
	dir, err := r.Git("rev-parse", "--path-format=absolute", "--git-path", "hooks")
	if err != nil {
		return &Gap{"git cannot say where its hooks are: " + err.Error(), "see `git config --show-origin core.hooksPath`"}
	}
	path := filepath.Join(dir, hook)
	switch {
	case isForeign(path):
		return &Gap{"displaced: git runs " + path + ", which is not steer's", reinstall + ", which keeps that hook running too"}
	case !isExecutable(path):
		return &Gap{"git looks for " + path + ", which is missing or not executable", reinstall}
	}
	if script, _ := os.ReadFile(path); !bytes.Contains(script, []byte(" git-hook "+hook+" ")) {
		return &Gap{path + " does not call steer yet", reinstall}
	}
	t := (&trial{args: []string{path}, dir: r.WorkTree, env: []string{variable + "=1"}}).run()
	return t.gap(t.status > 0 && strings.Contains(t.stderr.String(), canaryBlock))
}

// TryAgent tries, in the working directory, the command that AgentGap has found in the agent's settings.
func TryAgent(a agent.Agent) *Gap {
	binary, err := BinaryPath()
	if err != nil {
		return &Gap{err.Error(), reinstall}
	}
	dir, _ := os.Getwd() // the hook reports a directory that is gone
	payload, err := a.CanaryPayload(dir)
	if err != nil {
		return &Gap{err.Error(), reinstall}
	}
	t := (&trial{args: []string{"/bin/sh", "-c", a.Command(binary, a.Before)}, stdin: payload}).run()
	if gap := t.gap(t.status == 0 && strings.Contains(a.Denial(t.stdout.Bytes()), canaryBlock)); gap != nil || !a.HooksOff {
		return gap
	}
	rules, _ := shim.RulesDir() // BinaryPath has found the same directory
	for _, hook := range baseHooks {
		if path := filepath.Join(rules, hook); !isOwn(path) || !isExecutable(path) {
			return &Gap{"it switches git's hooks off, and " + path + " is not there to stand in", reinstall}
		}
	}
	return nil
}
