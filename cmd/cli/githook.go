package cli

import (
	"errors"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/hooks"
)

// gitHook is what installed hooks call: `steer git-hook HOOK NEXT [ARG...]`.
func (a *app) gitHook(args []string) error {
	if len(args) < 2 {
		return errors.New("git-hook is for the hooks that `steer install` writes")
	}
	status, err := hooks.Run(engine.Open(a.plugins), hooks.Call{
		Hook: args[0], Next: args[1], Args: args[2:], Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr,
	})
	if err != nil {
		return err
	}
	return exit(status)
}
