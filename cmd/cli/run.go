package cli

import (
	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
)

func (a *app) runCommand() *cobra.Command { return &cobra.Command{Use: "run HOOK"} }

// neededHooks returns the git hooks in which the config gives steer something to do.
func neededHooks(e *engine.Engine) []string { return e.Hooks() }
