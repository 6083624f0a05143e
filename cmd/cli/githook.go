package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/gitplugin/repo"
	"github.com/steer/steer/hooks"
	"github.com/steer/steer/install"
	"github.com/steer/steer/shim"
	"github.com/steer/steer/shim/agent"
)

// canaryVar makes a git hook fail with the canary's block before it does anything.
const canaryVar = "STEER_CANARY"

// gitHook is what installed hooks call: `steer git-hook HOOK NEXT [ARG...]`.
func (a *app) gitHook(args []string) error {
	if len(args) < 2 {
		return errors.New("git-hook is for the hooks that `steer install` writes")
	}
	rulesOnly := args[1] == install.RulesOnly
	if rulesOnly && !installedHere() {
		return nil
	}
	if err := shim.Inherit(); err != nil {
		return err
	}
	e := engine.Open(a.plugins)
	if os.Getenv(canaryVar) != "" {
		verdict, _ := shim.Judge(e, shim.Canary, engine.Here(engine.GitLayer), args[0]) // the canary is not logged
		fmt.Fprint(a.stderr, verdict.Message("The hook was stopped"))
		return exit(exitNo)
	}
	// Other hook managers seldom take this hook, so it is the one that can tell.
	if args[0] == "prepare-commit-msg" && !rulesOnly {
		a.warnOfDisplaced()
	}
	status, err := hooks.Run(e, hooks.Call{
		Hook: args[0], Next: args[1], Args: args[2:], RulesOnly: rulesOnly, Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr,
	})
	if err != nil {
		return err
	}
	return exit(status)
}

func (a *app) warnOfDisplaced() {
	r, err := repo.Here()
	if err != nil {
		return // the hook itself reports that
	}
	if gone := install.Displaced(r.CommonDir); len(gone) > 0 && !r.Rebasing() {
		a.warn("steer no longer runs at " + strings.Join(gone, " or ") + ": its hook has been replaced. Run `steer install` to repair that.")
	}
}

// agentHook is what wired agents call: `steer agent-hook AGENT`, with the payload on standard input.
func (a *app) agentHook(args []string) error {
	if len(args) == 1 {
		if caller, ok := agent.Named(args[0]); ok {
			hook := agent.Hook{Agent: caller, Plugins: a.plugins, Installed: installedHere, Everywhere: install.Global()}
			return exit(hook.Run(a.stdin, a.stdout, a.stderr))
		}
	}
	return errors.New("agent-hook is for the wiring that `steer install` writes, and takes one of " + agentNames())
}

func installedHere() bool {
	r, err := repo.Here()
	return err == nil && install.Installed(r.CommonDir)
}
