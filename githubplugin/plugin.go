// Package githubplugin teaches the engine GitHub: gh's grammar, the actions gh.pr.* and gh.issue.*,
// closing keywords, napkin vaults, and the rules that make every pull request close an issue.
package githubplugin

//go:generate go run ../cmd/internal/rulegen

import (
	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/argv"
)

// Plugin returns the github plugin, whose rules are off until a config lists it.
func Plugin() engine.Plugin {
	return engine.Plugin{
		Name:     "github",
		Programs: []argv.Spec{grammar},
		Kinds:    kinds(),
		Inspect:  inspect,
	}
}

// Packs returns the optional sets of rules about GitHub.
func Packs() []engine.Plugin {
	return []engine.Plugin{{Name: "draft-prs-only", Pack: true, Rules: draftPrsOnlyRules}}
}
