package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/steer/steer/engine/config"
)

// Rule is one compiled rule. Neither it nor the slices that its methods return may be modified.
type Rule struct {
	Name        string
	Source      string // "project", "user", or the name of a plugin or pack
	Reason      string // as written: a template
	Overridable bool
	Unapproved  bool // it comes from a project file that is not approved yet

	selector
	family     string // the shipped rule it extends, or its own name; one override lifts a whole family
	inherited  string // that rule's reason
	records    string
	exemptions []*Condition
	alsoUnder  []string // protected branches of its own file, where a file with less authority has changed them
	node       *config.Node
}

// Shipped reports whether the rule comes from a plugin or a pack.
func (r *Rule) Shipped() bool { return r.Source != projectSource && r.Source != userSource }

// On returns the kinds of action that the rule judges.
func (r *Rule) On() []string { return r.on }

// Commands returns the words of each `command` that the rule is limited to, such as git and reset.
func (r *Rule) Commands() [][]string { return r.commands }

// Layers returns the layers at which the rule can fire.
func (r *Rule) Layers() []Layer { return r.layers }

// Examples returns the commands that the rule must block, and those it must allow.
func (r *Rule) Examples() (block, allow []string) {
	examples := r.node.Get("examples")
	return examples.Get("block").Strings(), examples.Get("allow").Strings()
}

var (
	selectorKeys = []string{"pattern", "command", "on", "tool", "field", "requires", "unless", "when"}
	ruleKeys     = []string{"name", "extends", "layers", "reason", "noOverride", "records", "examples"}
)

// rule compiles a rule. The result is usable only if no problem was recorded.
func (e *Engine) rule(n *config.Node, source string, strict bool) *Rule {
	r := &Rule{Name: n.Get("name").Str(), Source: source, node: n}
	if n.Kind != config.Map {
		n.Problemf("a rule must be a mapping with a name, a reason, and a pattern, command or on")
		r.when = &Condition{}
		return r
	}
	base := e.base(n.Get("extends"))
	get := func(key string) *config.Node { return cmp.Or(n.Get(key), base.Get(key)) }
	r.family = cmp.Or(base.Get("extends").Str(), base.Get("name").Str(), r.Name)
	r.Reason, r.inherited, r.records = get("reason").Str(), base.Get("reason").Str(), get("records").Str()
	if noOverride := get("noOverride"); noOverride != nil {
		strict = noOverride.Bool()
	}
	r.Overridable = !strict

	if n.Get("extends") != nil && base == nil {
		r.when = &Condition{}
		return r
	}
	r.selector = e.selector(n, get)
	if e.validates(n) {
		n.Entries(slices.Concat(ruleKeys, selectorKeys)...)
		n.Get("examples").Entries("block", "allow")
		r.Examples()
		checkName(n, "name", "a rule")
		if strings.TrimSpace(r.Reason) == "" {
			n.Problemf("rule %q needs a reason, which tells the agent what to do instead", r.Name)
		} else if own := n.Get("reason"); own != nil {
			e.checkReason(r, own)
		}
	}
	return r
}

// checkName requires a name that can be written in an override comment and in STEER_SKIP.
func checkName(n *config.Node, key, what string) {
	name := n.Get(key).Str()
	if name == "" {
		n.Problemf("%s needs `%s`", what, key)
	} else if strings.ContainsAny(name, " ,:@#'\"—–") || strings.ContainsFunc(name, unicode.IsControl) || name == "all" {
		n.Get(key).Problemf("%q cannot be a name; use letters, digits and dashes, such as no-friday-deploys", name)
	}
}

// base returns the shipped rule that `extends` names, with what that inherits in turn, or nil.
func (e *Engine) base(extends *config.Node) *config.Node {
	if extends == nil {
		return nil
	}
	for _, p := range e.plugins {
		for _, n := range p.Rules.List() {
			if !strings.EqualFold(n.Get("name").Str(), extends.Text) {
				continue
			}
			if inherited := e.base(n.Get("extends")); inherited != nil {
				return &config.Node{Kind: config.Map, Items: slices.Concat(n.Items, inherited.Items)}
			}
			return n
		}
	}
	extends.OneOf("shipped rule", e.ShippedNames()...)
	return nil
}
