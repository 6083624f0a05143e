package engine

import (
	"fmt"
	"slices"

	"github.com/steer/steer/engine/config"
)

// layers are the files to compile. Any may be nil.
type layers struct {
	user, project *config.File
	pending       *config.File // a valid but unapproved project file, which may only tighten
}

// loosening returns the items of a list that relaxes rules: the user's, and those of the project's
// that a pending file has not taken back.
func (l layers) loosening(key string) []*config.Node {
	items := slices.Clone(l.user.Get(key).List())
	for _, item := range l.project.Get(key).List() {
		if l.pending == nil || slices.ContainsFunc(l.pending.Get(key).List(), item.Equal) {
			items = append(items, item)
		}
	}
	return items
}

// tightening returns the items of a list that adds rules, from every file.
func (l layers) tightening(key string) []*config.Node {
	return slices.Concat(l.user.Get(key).List(), l.project.Get(key).List(), l.pending.Get(key).List())
}

// flag returns a boolean setting of the project, else of the user. A pending file can only move it to strict.
func (l layers) flag(key string, fallback, strict bool) bool {
	value := fallback
	if n := l.user.Get(key); n != nil {
		value = n.Bool()
	}
	inherited := value
	if n := l.project.Get(key); n != nil {
		value = n.Bool()
	}
	proposed := inherited
	if n := l.pending.Get(key); n != nil {
		proposed = n.Bool()
	}
	if l.pending != nil && proposed == strict {
		return strict
	}
	return value
}

// tighten adds what an unapproved file may: rules that run no code, and events that no trusted rule heeds.
func (e *Engine) tighten(pending *config.File, at int, strict bool) {
	if pending == nil {
		return
	}
	heeded := func(event string) bool {
		return slices.ContainsFunc(e.Rules, func(r *Rule) bool {
			return slices.Contains(r.when.events, event) ||
				slices.ContainsFunc(r.exemptions, func(c *Condition) bool { return slices.Contains(c.events, event) })
		})
	}
	for _, o := range e.fileObservers(pending) {
		if !heeded(o.event) && !o.when.runsCode {
			e.observers = append(e.observers, o)
		}
	}
	if n := pending.Get("defaultNoOverride"); n != nil {
		strict = n.Bool()
	}
	var added []*Rule
	for _, r := range e.ownRules(pending, projectSource, strict, nil) {
		if r.when.runsCode || slices.Contains(pending.Get("disabledRules").Strings(), r.Name) ||
			slices.ContainsFunc(e.Rules, func(old *Rule) bool { return old.node.Equal(r.node) }) {
			continue
		}
		r.Unapproved = true
		if heeded(r.records) {
			r.records = ""
		}
		added = append(added, r)
	}
	e.Rules = slices.Insert(e.Rules, at, added...)
}

// loosened returns the rules in force that a name in disabledRules or an exemption may relax.
// A shipped rule's name also stands for its shipped variants.
func (e *Engine) loosened(l layers, n *config.Node, pinned []string) []*Rule {
	names := e.ShippedNames()
	for _, rule := range l.tightening("rules") {
		if name := rule.Get("name"); name != nil {
			names = append(names, name.Text)
		}
	}
	name := n.OneOf("rule", names...)
	var rules []*Rule
	for _, r := range e.Rules {
		switch {
		case r.Name != name && (r.family != name || !r.Shipped()):
		case slices.Contains(pinned, r.Name):
			e.Warnings = append(e.Warnings, n.Problem(fmt.Sprintf("%s stays in force: only disableDefaults removes it", name)))
		case r.Source == userSource && n.File() != l.user:
			e.Warnings = append(e.Warnings, n.Problem(fmt.Sprintf("%s stays in force: a project cannot relax the user's own rules", name)))
		default:
			rules = append(rules, r)
		}
	}
	return rules
}

func (e *Engine) exempt(l layers, n *config.Node, pinned []string) {
	var rules []*Rule
	var when *Condition
	valid := n.File().Clean(func() {
		n.Entries("rule", "when", "reason")
		if n.Kind == config.Map && (n.Get("rule") == nil || len(n.Get("when").Entries()) == 0) {
			n.Problemf("an exemption needs a rule and a when; to switch a rule off everywhere use disabledRules")
		}
		for _, name := range n.Get("rule").List() {
			rules = append(rules, e.loosened(l, name, pinned)...)
		}
		when = e.Condition(n.Get("when"))
	})
	if !valid {
		return
	}
	for _, r := range rules {
		r.exemptions = append(r.exemptions, when)
	}
}
