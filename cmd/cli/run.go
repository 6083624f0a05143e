package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/hooks"
)

func (a *app) runCommand() *cobra.Command {
	var options hooks.Options
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "run HOOK [ARG...]",
		Short: "Run a git hook's jobs by hand or in CI",
		Long: "Run the jobs that the config has for a git hook, with any arguments that git would give them.\n" +
			"A run is not a commit or a push: no rule is checked, so it passes on a protected branch.\n" +
			"Exit status: 0 passed, 1 a job failed, 2 the jobs could not be run.",
		Example:   "  steer run pre-commit\n  steer run pre-commit --all-files --job lint\n  steer run commit-msg message.txt",
		Args:      cobra.MinimumNArgs(1),
		ValidArgs: hooks.Names(),
		RunE:      func(_ *cobra.Command, args []string) error { return a.runJobs(args, options, asJSON) },
	}
	cmd.Flags().BoolVarP(&options.AllFiles, "all-files", "a", false, "use every tracked file; a fixer that changes one fails")
	cmd.Flags().StringSliceVarP(&options.Jobs, "job", "j", nil, "run only the job with this `name`; can be repeated")
	cmd.Flags().BoolVarP(&options.Verbose, "verbose", "v", false, "show the output of jobs that pass, too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the results as JSON")
	return cmd
}

func (a *app) runJobs(args []string, options hooks.Options, asJSON bool) error {
	r, err := workTree()
	if err != nil {
		return err
	}
	e := engine.Open(a.plugins)
	if e.Problems != nil || e.Config.Pending != nil {
		if e, err = a.open(); err != nil {
			return err
		}
	}
	call := hooks.Call{Hook: args[0], Args: args[1:], Stdin: a.stdin, Stderr: a.stdout}
	if asJSON {
		call.Stderr = io.Discard
	}
	report, err := hooks.RunJobs(e, r, call, options)
	if err == nil && asJSON {
		err = printJSON(a.stdout, report)
	}
	if err == nil && !report.Passed {
		return exit(exitNo)
	}
	return err
}

// neededHooks returns the git hooks in which the config gives steer something to do.
func neededHooks(e *engine.Engine) []string { return hooks.Needed(e) }
