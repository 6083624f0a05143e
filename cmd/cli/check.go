package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
)

const wouldBlock = "The command would be blocked, and was not run"

// checkResult is the JSON of `steer check`.
type checkResult struct {
	Verdict     string   `json:"verdict"`
	Rule        string   `json:"rule,omitempty"`
	Source      string   `json:"source,omitempty"`
	Reason      string   `json:"reason,omitempty"`
	Command     string   `json:"command,omitempty"`
	File        string   `json:"file,omitempty"`
	Overridable bool     `json:"overridable,omitempty"`
	Overridden  []string `json:"overridden,omitempty"`
	Notice      string   `json:"notice,omitempty"`
}

func (a *app) checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check [--json] COMMAND",
		Short: "Judge a command without running it",
		Long: "Judge a command as the shim would, without running it. With -, read it from standard input.\n" +
			"Exits 0 if it is allowed, 1 if it is blocked, and 2 for a usage or config error.",
		Example: "  steer check 'git push --force'\n  steer check --json - <script.sh",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 2 && args[1] == "--json" {
				args, asJSON = args[:1], true
			}
			script, err := a.script(cmd, args)
			if err != nil {
				return err
			}
			e, err := a.open()
			if err != nil {
				return err
			}
			verdict := e.Script(script, engine.Here(engine.AgentLayer))
			fmt.Fprint(a.stderr, verdict.Complaints())
			if !asJSON {
				return a.printVerdict(verdict)
			}
			if err := printJSON(a.stdout, newCheckResult(e, verdict)); err != nil || verdict.Block == nil {
				return err
			}
			return exit(exitNo)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the verdict as JSON")
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func newCheckResult(e *engine.Engine, verdict *engine.Verdict) checkResult {
	result := checkResult{Verdict: "allow", Notice: e.Notice()}
	for _, lift := range verdict.Lifted {
		result.Overridden = append(result.Overridden, lift.Rule.Name)
	}
	if b := verdict.Block; b != nil {
		result.Verdict, result.Rule, result.Source, result.Reason = "block", b.Rule, b.Source, b.Reason
		result.Command, result.File, result.Overridable = b.Subject, b.Origin, b.Overridable
	}
	return result
}

// script returns the command to judge. Several arguments are taken as the words of one command.
func (a *app) script(cmd *cobra.Command, args []string) (string, error) {
	switch {
	case len(args) == 0:
		return "", usageError(cmd, errors.New("give the command to judge, in quotes, or - to read it from standard input"))
	case len(args) == 1 && args[0] == "-":
		text, err := io.ReadAll(io.LimitReader(a.stdin, shell.MaxScript+1))
		return string(text), err
	case len(args) == 1:
		return args[0], nil
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = engine.Quote(arg)
	}
	return strings.Join(words, " "), nil
}

func (a *app) printVerdict(verdict *engine.Verdict) error {
	style := styled(a.stdout)
	if verdict.Block != nil {
		tag, rest, _ := strings.Cut(verdict.Message(wouldBlock), " ")
		a.printf("%s %s", style.bad(tag), rest)
		return exit(exitNo)
	}
	a.printf("%s\n", style.good("allowed"))
	for _, lift := range verdict.Lifted {
		a.printf("%s is overridden: %s\n", oneLine(lift.Rule.Name), oneLine(lift.Reason))
	}
	return nil
}
