package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
)

type ruleSet struct {
	DefaultNoOverride *bool    `yaml:"defaultNoOverride,omitempty"`
	DisabledRules     []string `yaml:"disabledRules,omitempty,flow"`
	Rules             []rule   `yaml:"rules,omitempty"`
}

type rule struct {
	Name       string            `yaml:"name"`
	Tool       string            `yaml:"tool,omitempty"`
	Field      string            `yaml:"field,omitempty"`
	Pattern    string            `yaml:"pattern"`
	Requires   string            `yaml:"requires,omitempty"`
	Unless     string            `yaml:"unless,omitempty"`
	When       map[string]string `yaml:"when,omitempty,flow"`
	Reason     string            `yaml:"reason"`
	NoOverride *bool             `yaml:"noOverride,omitempty"`
}

func piSteering(file *config.File, e *engine.Engine) (*Result, error) {
	if cmp.Or(file.Get("rules"), file.Get("disable"), file.Get("defaultNoOverride")) == nil {
		return nil, fmt.Errorf("%s has none of pi-steering's keys: rules, disable and defaultNoOverride", file.Path)
	}
	result := &Result{}
	result.leaveOthers(file.Root, "", "$schema", "rules", "disable", "defaultNoOverride")
	set := ruleSet{DefaultNoOverride: optionalBool(file.Get("defaultNoOverride"))}
	shipped, renamed := e.ShippedNames(), map[string]string{}
	for _, n := range file.Get("rules").List() {
		r := rule{
			Name: strings.Join(strings.Fields(n.Get("name").Str()), "-"), Tool: n.Get("tool").Str(), Field: n.Get("field").Str(),
			Pattern: n.Get("pattern").Str(), Requires: n.Get("requires").Str(), Unless: n.Get("unless").Str(),
			Reason: strings.ReplaceAll(n.Get("reason").Str(), "{{", `{{"{{"}}`), NoOverride: optionalBool(n.Get("noOverride")),
		}
		if r.Name == "" || r.Pattern == "" || r.Reason == "" {
			n.Problemf("a rule needs a name, a pattern and a reason")
		}
		if cwd := n.Get("when").Get("cwd"); cwd != nil {
			r.When = map[string]string{"cwd": cwd.Str()}
		}
		result.leaveOthers(n, r.Name+": ", "name", "tool", "field", "pattern", "requires", "unless", "reason", "noOverride", "when")
		result.leaveOthers(n.Get("when"), r.Name+": when.", "cwd")
		// In pi-steering a rule replaces the default of the same name.
		if renamed[r.Name] = r.Name; slices.Contains(shipped, r.Name) {
			set.DisabledRules = append(set.DisabledRules, r.Name)
			renamed[r.Name] += "-custom"
		}
		r.Name = renamed[r.Name]
		set.Rules = append(set.Rules, r)
	}
	for _, name := range file.Get("disable").Strings() {
		if own := renamed[name]; own != "" || slices.Contains(shipped, name) {
			set.DisabledRules = append(set.DisabledRules, cmp.Or(own, name))
		} else {
			result.Left = append(result.Left, fmt.Sprintf("disable: steer has no rule named %q", name))
		}
	}
	if problems := file.Problems(); problems != nil {
		return nil, problems
	}
	result.Noun, result.Count = "rule", len(set.Rules)
	return result, result.doc.Encode(set)
}

// leaveOthers lists the entries of a mapping that are not among the known keys.
func (r *Result) leaveOthers(n *config.Node, prefix string, known ...string) {
	for _, item := range n.Entries() {
		if !slices.ContainsFunc(known, func(key string) bool { return strings.EqualFold(key, item.Key) }) {
			r.Left = append(r.Left, prefix+item.Name())
		}
	}
}

func optionalBool(n *config.Node) *bool {
	if n == nil {
		return nil
	}
	return new(n.Bool())
}
