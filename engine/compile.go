package engine

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/steer/steer/engine/config"
)

// Sources of rules besides plugins.
const (
	projectSource = "project"
	userSource    = "user"
)

var topKeys = []string{
	"$schema", "version", "plugins", "packs", "protectedBranches", "rules", "exemptions", "observers",
	"disabledRules", "disabledPlugins", "disableDefaults", "defaultNoOverride",
}

var defaultProtected = []string{"main", "master", "mainline", "trunk"}

// configVersion is the format of config files. A file without a version has this one.
const configVersion = 1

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
	if n := l.pending.Get(key); n != nil && n.Bool() == strict || n == nil && l.pending != nil && inherited == strict {
		return strict
	}
	return value
}

func (e *Engine) compile(l layers) {
	e.kinds = slices.Clone(ownKinds)
	for _, p := range e.plugins {
		e.kinds = append(e.kinds, p.Kinds...)
	}
	usersBranches, approvedBranches := e.protect(l)
	e.findEvents(l)
	pinned := e.enable(l)

	strict := l.flag("defaultNoOverride", true, true)
	var shipped []*Rule
	for _, p := range e.plugins {
		for _, n := range p.Rules.List() {
			var r *Rule
			if (e.Enabled(p.Name) || slices.Contains(pinned, n.Get("name").Str())) && n.File().Clean(func() { r = e.rule(n, p.Name, strict) }) {
				shipped = append(shipped, r)
			}
		}
	}
	user := e.ownRules(l.user, userSource, layers{user: l.user}.flag("defaultNoOverride", true, true), shipped)
	project := e.ownRules(l.project, projectSource, strict, slices.Concat(user, shipped))
	for _, file := range []*config.File{l.user, l.project} {
		e.observers = append(e.observers, e.fileObservers(file)...)
	}
	e.Rules = slices.Concat(project, user, shipped)
	for _, r := range e.Rules {
		own := approvedBranches
		if r.Source == userSource && l.user.Get("protectedBranches") != nil {
			own = usersBranches
		}
		if !slices.Equal(own, e.protected) {
			r.alsoUnder = append([]string{}, own...)
		}
	}
	e.tighten(l.pending, len(project), strict)

	for _, n := range l.loosening("exemptions") {
		e.exempt(l, n, pinned)
	}
	var disabled []*Rule
	for _, n := range l.loosening("disabledRules") {
		disabled = append(disabled, e.loosened(l, n, pinned)...)
	}
	e.Rules = slices.DeleteFunc(e.Rules, func(r *Rule) bool { return slices.Contains(disabled, r) })
	e.checkSettings(l.user)
	e.checkSettings(l.project)
}

func (e *Engine) checkSettings(file *config.File) {
	if file == nil || !e.validates(file.Root) {
		return
	}
	valid := slices.Clone(topKeys)
	for _, p := range e.plugins {
		for _, key := range slices.Sorted(maps.Keys(p.Settings)) {
			if valid = append(valid, key); file.Get(key) != nil {
				p.Settings[key](e, file.Get(key))
			}
		}
	}
	file.Root.Entries(valid...)
	if n := file.Get("version"); n != nil && n.Int() != configVersion {
		n.Problemf("this steer reads config version %d only; upgrade steer", configVersion)
	}
}

// protect settles the protected branches, and returns what they are without the project's files and without a pending one.
func (e *Engine) protect(l layers) (users, approved []string) {
	read := func(file *config.File, fallback []string) []string {
		list := file.Get("protectedBranches")
		if list == nil || list.Kind == config.Null {
			return fallback
		}
		var globs []string
		valid := file.Clean(func() {
			for _, n := range list.List() {
				glob := strings.TrimPrefix(n.Str(), "refs/heads/")
				if _, err := path.Match(glob, ""); err != nil || strings.ContainsAny(glob, " ^~:") {
					n.Problemf("%q can match no branch; write a list of names or globs, such as [main, 'release/*']", glob)
				}
				globs = append(globs, glob)
			}
		})
		if !valid {
			return fallback
		}
		return globs
	}
	users = read(l.user, defaultProtected)
	approved = read(l.project, users)
	if e.protected = approved; l.pending != nil {
		for _, glob := range read(l.pending, users) {
			if !slices.Contains(e.protected, glob) {
				e.protected = append(slices.Clip(e.protected), glob)
			}
		}
	}
	return users, approved
}

// enable decides which plugins are on, and returns the pinned rules that hold.
func (e *Engine) enable(l layers) (pinned []string) {
	var plugins, packs []string
	for _, p := range e.plugins {
		if p.Pack {
			packs = append(packs, p.Name)
		} else if p.Rules != nil || p.Track != nil || !p.Default {
			plugins = append(plugins, p.Name)
		}
	}
	if !l.flag("disableDefaults", false, false) {
		for _, p := range e.plugins {
			if p.Default {
				e.enabled, pinned = append(e.enabled, p.Name), append(pinned, p.Pinned...)
			}
		}
	}
	list := func(key, what string, valid []string, otherKey string, others []string) {
		for _, n := range l.tightening(key) {
			if slices.Contains(others, n.Text) {
				n.Problemf("%q is not a %s; list it under %s", n.Text, what, otherKey)
			} else {
				e.enabled = append(e.enabled, n.OneOf(what, valid...))
			}
		}
	}
	list("plugins", "plugin", plugins, "packs", packs)
	list("packs", "pack", packs, "plugins", plugins)
	for _, n := range l.loosening("disabledPlugins") {
		name := n.OneOf("plugin", slices.Concat(plugins, packs)...)
		e.enabled = slices.DeleteFunc(e.enabled, func(other string) bool { return other == name })
	}
	return pinned
}

// ownRules compiles a file's rules, leaving out the broken ones.
func (e *Engine) ownRules(file *config.File, source string, strict bool, existing []*Rule) []*Rule {
	taken := map[string]*Rule{}
	for _, r := range existing {
		taken[r.Name] = r
	}
	var rules []*Rule
	for _, n := range file.Get("rules").List() {
		var r *Rule
		valid := file.Clean(func() {
			r = e.rule(n, source, strict)
			if other := taken[r.Name]; other != nil && r.Name != "" {
				n.Get("name").Problemf("a rule named %q already exists (%s); choose another name, "+
					"and to vary a shipped rule use `extends: RULE` and list the original under disabledRules", r.Name, other.Source)
			}
		})
		if taken[r.Name] = r; valid {
			rules = append(rules, r)
		}
	}
	return rules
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
		if r.Unapproved = true; heeded(r.records) {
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
	for _, r := range rules {
		if valid {
			r.exemptions = append(r.exemptions, when)
		}
	}
}
