package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/scripts"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain COMMAND",
		Short: "Show how a command is judged",
		Long: "Show each command found in a script, with its directory and branch, and why each rule that\n" +
			"concerns it fired or did not, and which tier decided. Nothing is run, though a model judge is\n" +
			"asked if you have set one up. With -, read the script from standard input.\n" +
			"Exits 0 whatever the verdict; `steer check` has the verdict as its exit status.",
		Example: "  steer explain 'git switch main && git commit -m wip'",
		RunE: func(cmd *cobra.Command, args []string) error {
			script, err := a.script(cmd, args)
			if err != nil {
				return err
			}
			e, err := a.open()
			if err != nil {
				return err
			}
			req := engine.Here(engine.AgentLayer)
			x := &explainer{app: a, style: styled(a.stdout), deepest: 1}
			req.Trace = x.step
			verdict := e.Script(script, req)
			tier := cmp.Or(x.blockedAt, x.deepest)
			a.printf("\n%s\n", x.style.faint(fmt.Sprintf("Decided by tier %d: %s.", tier, tiers[tier])))
			fmt.Fprint(a.stderr, verdict.Complaints())
			_ = a.printVerdict(verdict) // its only error is the exit status of check
			return nil
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

var tiers = [...]string{1: "the shell commands", 2: "what inline code and script files spell out", 3: "the model judge"}

type explainer struct {
	*app
	style   styles
	current *shell.Command
	passed  string // the last line about a rule that passed it

	blockedAt int // the tier of the first rule to fire
	deepest   int // the last tier to have had a say
}

func (x *explainer) step(s engine.Step) {
	action := s.Action
	if tier := scripts.Tier(s); s.Fired {
		x.blockedAt = cmp.Or(x.blockedAt, tier)
	} else {
		x.deepest = max(x.deepest, tier)
	}
	if action.Command != x.current {
		x.current, x.passed = action.Command, ""
		branch, _ := action.Fact("branch")
		where := "in " + short(shell.Show(action.Dir)) + ", on branch " + oneLine(shell.Show(branch))
		if origin := action.Command.Origin; origin != "" {
			where += ", found in " + oneLine(origin)
		}
		x.printf("%s\n  %s\n", x.style.strong(oneLine(action.String())), x.style.faint(where))
	}
	switch {
	case s.Fired:
		x.printf("  %s %s (%s)\n", x.style.bad("fires "), oneLine(s.Rule.Name), oneLine(s.Why))
	case s.Rule != nil:
		if line := oneLine(s.Rule.Name + " (" + s.Why + ")"); line != x.passed {
			x.passed = line
			x.printf("  %s %s\n", x.style.good("passes"), line)
		}
	case s.Why != "":
		x.printf("  %s\n", oneLine(s.Why))
	case action.Kind != engine.Exec:
		var facts []string
		for _, name := range slices.Sorted(maps.Keys(action.Facts)) {
			if value := action.Facts[name]; value != "" && value != "false" && name != "message" {
				facts = append(facts, fmt.Sprintf("%s=%.60q", name, shell.Show(value)))
			}
		}
		x.printf("  %s\n", x.style.faint("action "+action.Kind+" "+strings.Join(facts, " ")))
	}
}
