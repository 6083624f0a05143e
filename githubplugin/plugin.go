// Package githubplugin teaches the engine GitHub: gh's grammar, the actions gh.pr.* and gh.issue.*,
// closing keywords, napkin vaults, and the rules that make every pull request close an issue.
package githubplugin

//go:generate go run ../cmd/internal/rulegen

import (
	"slices"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/gitplugin"
)

// Plugin returns the github plugin, whose rules are off until a config lists it.
func Plugin() engine.Plugin {
	commandKinds := slices.Concat(ghKinds, []string{engine.Exec})
	textKinds := slices.Concat(commandKinds, []string{gitplugin.Message, gitplugin.Push})
	return engine.Plugin{
		Name: "github", Rules: githubRules,
		Programs: []argv.Spec{grammar},
		Kinds:    kinds(),
		Inspect:  inspect,
		Track:    track,
		Predicates: map[string]engine.Predicate{
			"closesIssue":          {Compile: closesIssue, Kinds: textKinds, Subject: "whether an issue is closed", Slow: true},
			"misleadingKeyword":    {Compile: engine.Boolean(misleadingKeyword), Kinds: textKinds},
			"hasOwnCommits":        {Compile: engine.Boolean(hasOwnCommits), Subject: "which commits the branch has", Slow: true},
			"missingVaultBodyFile": {Compile: missingVaultBodyFile, Kinds: commandKinds, Slow: true},
		},
	}
}

// Packs returns the optional sets of rules about GitHub.
func Packs() []engine.Plugin {
	return []engine.Plugin{{Name: "draft-prs-only", Pack: true, Rules: draftPrsOnlyRules}}
}
