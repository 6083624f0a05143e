package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/shell"
)

// Layer is where an action was seen.
type Layer string

// The two layers.
const (
	AgentLayer Layer = "agent" // the shim and agents' own hooks
	GitLayer   Layer = "git"   // git hooks
)

// The kinds of action that the engine itself knows. Write and Edit have the facts "path" and "content".
const (
	Exec  = "exec"
	Write = "write"
	Edit  = "edit"
)

// Action is something that is about to happen. Its text may hold shell.Unknown.
type Action struct {
	Kind  string
	Dir   string
	Facts map[string]string

	// Command is the command that the action comes from. It is nil at the git layer and for agents' file tools.
	Command *shell.Command
	// Check is set by the engine.
	Check *Check

	line *argv.Line
}

// Derive returns another action of the same command, directory and check. It keeps facts, which may be nil.
func (a *Action) Derive(kind string, facts map[string]string) *Action {
	derived := *a
	derived.Kind, derived.Facts = kind, facts
	return &derived
}

// Program returns the base name of the command's program, or "".
func (a *Action) Program() string {
	if a.Command == nil {
		return ""
	}
	return a.Command.Name
}

// Line returns the command's parsed words. It is empty, never nil, if there is no command.
func (a *Action) Line() *argv.Line {
	if a.line == nil {
		var words []string
		if a.Program() != "" {
			words = a.Command.Args[1:]
		}
		a.line = cmp.Or(a.Check.Engine.program(a.Program()), &argv.Spec{Style: argv.Exact}).Parse(words)
	}
	return a.line
}

// Fact returns one of the action's own facts, or one that a plugin works out. It reports false if there is no such fact.
func (a *Action) Fact(name string) (string, bool) {
	if value, ok := a.Facts[name]; ok {
		return value, true
	}
	switch name {
	case "cwd":
		return a.Dir, true
	case "program":
		return a.Program(), a.Command != nil
	case "command":
		if a.Command != nil {
			return a.Command.String(), true
		}
	}
	for _, p := range a.Check.Engine.plugins {
		if compute, ok := p.Facts[name]; ok {
			return compute(a), true
		}
	}
	return "", false
}

// workTree returns the root that the action's events belong to.
func (a *Action) workTree() string {
	for _, p := range a.Check.Engine.plugins {
		if p.WorkTree == nil {
			continue
		}
		if root := p.WorkTree(a); root != "" {
			return root
		}
	}
	return a.Check.Engine.Config.Project.Root
}

// Note sets a fact, typically from a Test that has found something for the rule's reason to show.
// The fact must be declared by a Kind.
func (a *Action) Note(name, value string) {
	if a.Facts == nil {
		a.Facts = map[string]string{}
	}
	a.Facts[name] = value
}

// String returns the command, or else the kind and the facts that identify the action.
func (a *Action) String() string {
	if a.Command != nil {
		return a.Command.String()
	}
	parts := []string{a.Kind, a.Facts["path"], a.Facts["branch"], a.Facts["remote"], a.Facts["destination"], a.Facts["subject"]}
	return shell.Show(strings.Join(slices.Compact(slices.DeleteFunc(parts, func(part string) bool { return part == "" })), " "))
}
