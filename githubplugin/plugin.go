// Package githubplugin knows gh's grammar, closing keywords and vaults.
package githubplugin

import "github.com/steer/steer/engine"

// Plugin returns the github plugin, which is off until a config lists it.
func Plugin() engine.Plugin { return engine.Plugin{Name: "github"} }

// Packs returns the optional sets of rules about GitHub.
func Packs() []engine.Plugin { return nil }
