package defaults

import (
	"slices"
	"testing"
)

func TestRuleSelectsEveryTool(t *testing.T) {
	var selected []string
	for _, rule := range defaultRules.Items {
		if rule.Get("name").Str() == "no-long-running-commands" {
			selected = rule.Get("command").Strings()
		}
	}
	for _, tool := range tools {
		for _, name := range tool.names {
			if !slices.Contains(selected, name) {
				t.Errorf("%s is in the table of tools, but not in the rule's command", name)
			}
		}
	}
}
