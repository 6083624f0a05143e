// Package scripts finds git commands inside inline code and script files.
package scripts

import "github.com/steer/steer/engine"

// Plugin returns the scripts plugin, which is on by default.
func Plugin() engine.Plugin { return engine.Plugin{Name: "scripts", Default: true} }
