package engine

import (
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
			if !e.Enabled(p.Name) && !slices.Contains(pinned, n.Get("name").Str()) {
				continue
			}
			var r *Rule
			if n.File().Clean(func() { r = e.rule(n, p.Name, strict) }) {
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
			valid = append(valid, key)
			if file.Get(key) != nil {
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
	e.protected = approved
	if l.pending != nil {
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
		taken[r.Name] = r
		if valid {
			rules = append(rules, r)
		}
	}
	return rules
}
