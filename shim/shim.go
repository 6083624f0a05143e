// Package shim stands in for bash and zsh: it judges a -c script, then becomes the real shell.
package shim

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/journal"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/shim/internal/carry"
)

// The shim's own exit statuses. Any other is the real shell's.
const (
	ExitBlocked = 126 // no part of the script was run
	ExitNoShell = 127 // the real shell was not found, or could not be started
)

// Blocked is how a block at the agent layer says what happened.
const Blocked = "The command was blocked, and no part of it was run"

const via = "shim"

// Shell returns the shell that a program called argv0 stands in for, or "".
func Shell(argv0 string) string {
	switch name := strings.TrimPrefix(filepath.Base(argv0), "-"); name {
	case "bash", "zsh":
		return name
	}
	return ""
}

// Run acts as the shell that args[0] names. For an allowed script it replaces the process, and so does not
// return, unless an observer needs the exit status.
func Run(args []string, plugins func() []engine.Plugin, stderr io.Writer) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprint(stderr, engine.Failure(cause).Message(engine.AgentLayer, Blocked))
			status = ExitBlocked
		}
	}()
	name := Shell(args[0])
	verdict := &engine.Verdict{}
	if inv := shell.ParseInvocation(args[1:]); inv.Inline && !inv.NoExec && len(inv.Operands) > 0 {
		req := engine.Here(engine.AgentLayer)
		req.Params, req.Zsh = inv.Operands[1:], name == "zsh"
		if verdict = judge(plugins, unwrap(inv.Operands[0], args[0]), req, stderr); verdict.Block != nil {
			return ExitBlocked
		}
	}

	path, guard := findShell(name, args)
	if path == "" {
		fmt.Fprintf(stderr, "steer: no real %s is on PATH; add the directory that holds it\n", name)
		return ExitNoShell
	}
	if os.Getenv("GEMINI_CLI") != "" && hooksSwitchedOff() {
		guard = append(guard, carry.GitRules()...)
	}
	env := withEnv(os.Environ(), append(verdict.Env, guard...)...)
	var err error
	if events := verdict.Expected(via); len(events) == 0 {
		err = syscall.Exec(path, args, env)
	} else if status, err = supervise(path, args, env); err == nil {
		if status == 0 {
			warn(stderr, journal.Events.Append(events...))
		}
		return status
	}
	fmt.Fprintf(stderr, "steer: cannot run %s: %v\n", path, err)
	return ExitNoShell
}

func judge(plugins func() []engine.Plugin, script string, req engine.Request, stderr io.Writer) *engine.Verdict {
	if script == "" {
		return &engine.Verdict{}
	}
	// The agent's hook may have seen this command already.
	settled, script := carry.CutExports(script)
	if note := carry.Current(); note.Env != nil && note.Command == carry.Digest(script) {
		settled = append(settled, note.Env...)
	}
	req.Env = withEnv(req.Env, settled...)
	verdict, err := Judge(engine.Open(plugins()), script, req, via)
	verdict.Env = append(settled, verdict.Env...)
	if verdict.Block != nil {
		fmt.Fprint(stderr, verdict.Message(Blocked))
	}
	if text := verdict.Complaints(); text != "" {
		fmt.Fprint(stderr, text)
	}
	warn(stderr, err)
	return verdict
}

// warn reports a journal that cannot be written, which changes no verdict.
func warn(stderr io.Writer, err error) {
	if err != nil {
		fmt.Fprintf(stderr, "steer: warning: %v\n", err)
	}
}

// withEnv returns env with each NAME=VALUE set, in place of any value it had.
func withEnv(env []string, pairs ...string) []string {
	for _, pair := range pairs {
		name := pair[:strings.IndexByte(pair, '=')+1]
		env = slices.DeleteFunc(slices.Clone(env), func(old string) bool { return strings.HasPrefix(old, name) })
		env = append(env, pair)
	}
	return env
}
