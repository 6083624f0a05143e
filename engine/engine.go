// Package engine compiles rules and turns actions into a verdict.
//
// It knows nothing of git, gh, the shim or hooks: plugins supply grammars, actions, predicates and rules,
// and callers supply scripts or actions. Checking changes nothing; Verdict.Record writes the journal.
package engine

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/config"
)

// Engine is the rules in force in one place. It is not safe for concurrent use.
type Engine struct {
	Config *config.Config
	Rules  []*Rule // in the order they are tried

	// Problems are the mistakes found in config files. The engine works in spite of them: a broken
	// unapproved file is ignored, and of any other file only the broken entries are.
	Problems config.Problems
	// Warnings are valid settings that have no effect.
	Warnings config.Problems

	plugins      []Plugin
	kinds        []Kind // a name comes twice if a plugin adds facts to another's action
	enabled      []string
	protected    []string
	observers    []*observer
	events       []string // that some observer or rule records
	invalidators []string // the events that some `since` names
	thorough     bool
}

// Open loads the config of the running process's project and compiles it. It never fails: see Problems.
// It trusts an approved file to be valid, and so does the least work that gives the right verdicts.
func Open(plugins []Plugin) *Engine { return open(plugins, false) }

// OpenThorough is Open with every check on every file, for when someone is there to be told.
func OpenThorough(plugins []Plugin) *Engine { return open(plugins, true) }

func open(plugins []Plugin, thorough bool) *Engine {
	var project config.Project
	if i := slices.IndexFunc(plugins, func(p Plugin) bool { return p.Locate != nil }); i >= 0 {
		project = plugins[i].Locate()
	}
	cfg := config.Load(project)
	if thorough {
		cfg.User.Lint()
		cfg.Current().Lint()
	}

	var warnings config.Problems
	pending := cfg.Pending
	if pending != nil {
		trial := &Engine{Config: cfg, plugins: plugins, thorough: thorough}
		trial.compile(layers{user: cfg.User, project: pending})
		if pending.Problems() != nil {
			pending = nil
		} else {
			pending.Checked = true
		}
		warnings = trial.Warnings
	}
	e := &Engine{Config: cfg, plugins: plugins, thorough: thorough}
	e.compile(layers{cfg.User, cfg.Approved, pending})
	e.Problems = slices.Concat(cfg.Pending.Problems(), cfg.Approved.Problems(), cfg.User.Problems())
	for _, p := range plugins {
		e.Problems = append(e.Problems, p.Rules.File().Problems()...)
	}
	if cfg.Pending != nil {
		e.Warnings = warnings
	}
	return e
}

// Proposed returns the engine that approving the project's file would give. Rules that would then run code
// are left out of it, and named.
func (e *Engine) Proposed() (proposed *Engine, withheld []string) {
	if e.Config.Pending == nil || e.Config.Pending.Problems() != nil {
		return e, nil
	}
	proposed = &Engine{Config: e.Config, plugins: e.plugins}
	proposed.compile(layers{user: e.Config.User, project: e.Config.Pending})
	runsCode := func(c *Condition) bool { return c.runsCode }
	proposed.observers = slices.DeleteFunc(proposed.observers, func(o *observer) bool { return o.when.runsCode })
	proposed.Rules = slices.DeleteFunc(proposed.Rules, func(r *Rule) bool {
		approved := func(old *Rule) bool { return old.node.Equal(r.node) }
		newCode := r.when.runsCode && !slices.ContainsFunc(e.Rules, approved)
		exemptedByCode := !r.Shipped() && slices.ContainsFunc(r.exemptions, runsCode)
		unsafe := newCode || exemptedByCode
		if unsafe {
			withheld = append(withheld, r.Name)
		}
		return unsafe
	})
	return proposed, withheld
}

// Notice says in one line that the project's file is not the one in force. It returns "" if it is.
func (e *Engine) Notice() string {
	rest := "only what adds blocks is in force"
	if e.Config.Approved != nil {
		rest = "the last approved version is in force, plus whatever adds blocks"
	}
	switch c := e.Config; {
	case c.Pending.Problems() != nil && c.Approved != nil:
		return fmt.Sprintf("%s is broken, so the last approved version is in force.", filepath.Base(c.Pending.Path))
	case c.Pending.Problems() != nil:
		return fmt.Sprintf("%s is broken, so it is ignored.", filepath.Base(c.Pending.Path))
	case c.Pending != nil:
		return fmt.Sprintf("%s is not approved: %s. A person can approve it with `steer trust`.", filepath.Base(c.Pending.Path), rest)
	case c.Missing:
		return "This checkout has no steer config, so the rules last approved for the repository are in force."
	}
	return ""
}

// Enabled reports whether a plugin or pack is switched on.
func (e *Engine) Enabled(plugin string) bool { return slices.Contains(e.enabled, plugin) }

// ProtectedBranches returns the configured globs, or the default names.
func (e *Engine) ProtectedBranches() []string { return e.protected }

// ShippedNames returns the names of every plugin's and pack's rules, in force or not.
func (e *Engine) ShippedNames() []string {
	var names []string
	for _, p := range e.plugins {
		for _, rule := range p.Rules.List() {
			names = append(names, rule.Get("name").Str())
		}
	}
	return names
}

// Hooks returns the git hooks that report an action which some rule in force judges.
func (e *Engine) Hooks() []string {
	var hooks []string
	for _, kind := range e.kinds {
		if slices.ContainsFunc(e.Rules, func(r *Rule) bool { return r.listens(GitLayer, kind.Name) }) {
			hooks = append(hooks, kind.Hooks...)
		}
	}
	slices.Sort(hooks)
	return slices.Compact(hooks)
}

// validates reports whether a node needs the checks that cost time. Shipped rules have had them
// in tests, and a config file perhaps when it was approved.
func (e *Engine) validates(n *config.Node) bool {
	return e.thorough || n.File() != nil && !n.File().Checked
}

func (e *Engine) program(name string) *argv.Spec {
	for _, p := range e.plugins {
		if spec := (&argv.Spec{Subs: p.Programs}).Find(name); spec != nil {
			return spec
		}
	}
	return nil
}

var ownKinds = []Kind{
	{Name: Exec},
	{Name: Write, Facts: []string{"path", "content"}},
	{Name: Edit, Facts: []string{"path", "content"}},
}

// complaints returns what every run must say on standard error, or "" if the config has no Problems.
func (e *Engine) complaints() string {
	text := ""
	const most = 10
	for _, problem := range e.Problems[:min(len(e.Problems), most)] {
		text += "steer: warning: " + Printable(problem.Error()) + "\n"
	}
	if more := len(e.Problems) - most; more > 0 {
		text += fmt.Sprintf("steer: warning: and %d more, which `steer test` lists\n", more)
	}
	if e.Config.Pending.Problems() != nil {
		text += "steer: " + e.Notice() + "\n"
	} else if text != "" {
		text += "steer: what is named above is ignored until it is fixed; the shipped rules still apply.\n"
	}
	return text
}
