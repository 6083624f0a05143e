// Package defaults is the plugin that holds steer's safety rails: the rules that are on with no config.
package defaults

//go:generate go run ../../cmd/internal/rulegen

import (
	"github.com/steer/steer/engine"
)

// fileChange is the action of a command that creates, changes or removes a path.
const fileChange = "file.change"

// Plugin returns the safety rails. They need the git plugin beside them.
func Plugin() engine.Plugin {
	return engine.Plugin{
		Name: "defaults", Default: true, Rules: defaultRules, Pinned: []string{"no-rm-rf-slash"},
		Kinds:   []engine.Kind{{Name: fileChange, Facts: []string{"path"}}},
		Inspect: fileChanges,
		Predicates: map[string]engine.Predicate{
			"deletes":       {Compile: deletes},
			"neverReturns":  {Compile: engine.Boolean(neverReturns)},
			"bypassesHooks": {Compile: engine.Boolean(bypassesHooks)},
		},
	}
}

func fileChanges(exec *engine.Action) []*engine.Action {
	paths := exec.Command.Writes
	if search := parseFind(exec.Command); search.changes {
		paths = search.roots
	}
	var actions []*engine.Action
	for _, path := range paths {
		actions = append(actions, exec.Derive(fileChange, map[string]string{"path": exec.Command.Path(path)}))
	}
	return actions
}
