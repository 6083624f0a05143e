package engine

import (
	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/config"
)

// Plugin is what a package adds to steer. Every field but Name is optional.
//
// Switching a plugin on or off affects its Rules alone. Its grammar, actions and predicates are
// always there for other rules to use.
type Plugin struct {
	Name    string
	Default bool // on unless the config disables it; otherwise off until listed
	Pack    bool // listed under `packs` rather than `plugins`

	Rules  *config.Node // a list of rules in the users' format; see ParseRules
	Pinned []string     // rules that only disableDefaults removes

	Programs []argv.Spec // how to parse the programs it knows
	Kinds    []Kind      // the actions it reports; a Kind named Exec adds facts to that action

	// Inspect returns the other actions that a command amounts to. It is called for every command,
	// so it must return at once for those it does not know.
	Inspect func(exec *Action) []*Action
	// Track is called for each command that was not blocked, to say through exec.Command what it changes.
	Track func(exec *Action)
	// Waive is asked before a rule blocks an action. To let it pass it says why, and otherwise returns "".
	// inDoubt means that the rule holds only because something is unknown.
	Waive func(a *Action, inDoubt bool) (why string)

	Predicates map[string]Predicate
	// Facts can be asked of any action, and are worked out only then. Each is also a pattern leaf of `when`.
	Facts map[string]func(*Action) string

	// Settings are top-level config keys of the plugin's own. Each function checks a value, recording problems on it.
	Settings map[string]func(*Engine, *config.Node)
	// Locate finds the project of the running process. The first plugin that has one is asked.
	Locate func() config.Project
	// WorkTree returns the Root of the project in which an action happens, or "" if it knows of none.
	WorkTree func(*Action) string
}

// Kind declares one sort of action.
type Kind struct {
	Name     string
	Facts    []string // each is also a pattern leaf of `when`
	Booleans []string // facts that are "true" or "false"; each is also a boolean leaf
	Hooks    []string // the git hooks that report it; none if only the agent layer can
}

// Predicate is a leaf of `when`.
type Predicate struct {
	// Compile reads the leaf's value, recording problems on it. The engine has taken `onUnknown` out,
	// and unwrapped {pattern: X} and {value: X} to X.
	Compile func(arg *config.Node) Test
	// Fact, given instead of Compile, makes the leaf a pattern over that fact.
	Fact string
	// Lint is given each pattern of such a leaf, to record a problem on one that can never match.
	Lint func(pattern *config.Node)
	// Subject says what could not be told when the answer is Unknown, such as "the branch".
	Subject string
	// Kinds are the actions it can judge. None means any.
	Kinds []string
	// Slow predicates, such as those that start a process, are asked after the others.
	Slow bool
	// RunsCode keeps rules that use it from taking effect before their file is approved.
	RunsCode bool
}

// Boolean makes the Compile function of a leaf that is written `name: true` or `name: false`.
func Boolean(test Test) func(*config.Node) Test {
	return func(arg *config.Node) Test {
		if arg.Kind == config.Map {
			arg.Entries("value", "onUnknown")
			arg.Problemf("%s needs a value of true or false", arg.Name())
		} else if arg.Bool() {
			return test
		}
		return func(a *Action) Truth { return test(a).Not() }
	}
}

// ParseRules decodes a YAML document with a `rules` key, for Plugin.Rules. It panics if the text is not valid.
func ParseRules(yaml string) *config.Node {
	file := config.Parse("plugin rules.yaml", []byte(yaml))
	if problems := file.Problems(); problems != nil {
		panic(problems)
	}
	return file.Get("rules")
}
