package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
)

// ruleInfo is the JSON of `steer rules`.
type ruleInfo struct {
	Name        string         `json:"name"`
	Source      string         `json:"source"`
	On          []string       `json:"on"`
	Layers      []engine.Layer `json:"layers"`
	Overridable bool           `json:"overridable"`
	Unapproved  bool           `json:"unapproved,omitempty"`
	Reason      string         `json:"reason"`
}

func (a *app) rulesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "rules",
		Short:   "List the rules in force",
		Long:    "List the rules in force here, in the order they are tried.",
		Example: "  steer rules\n  steer rules --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			e, err := a.open()
			if err != nil {
				return err
			}
			if notice := e.Notice(); notice != "" {
				defer a.warn(notice)
			}
			rules := []ruleInfo{}
			for _, r := range e.Rules {
				rules = append(rules, ruleInfo{r.Name, r.Source, r.On(), r.Layers(), r.Overridable, r.Unapproved, r.Reason})
			}
			if asJSON {
				return printJSON(a.stdout, rules)
			}
			a.printRules(rules)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the rules as a JSON array")
	return cmd
}

func (a *app) printRules(rules []ruleInfo) {
	style := styled(a.stdout)
	rows := [][]string{{style.faint("RULE"), style.faint("SOURCE"), style.faint("LAYERS"), style.faint("OVERRIDE"), style.faint("ON")}}
	for _, r := range rules {
		source, layers, override := r.Source, "both", "no"
		if r.Unapproved {
			source += " (unapproved)"
		}
		if len(r.Layers) == 1 {
			layers = string(r.Layers[0])
		}
		if r.Overridable {
			override = "yes"
		}
		rows = append(rows, []string{style.strong(oneLine(r.Name)), source, layers, override, strings.Join(r.On, ", ")})
	}
	a.table("", rows)
}
