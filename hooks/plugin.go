package hooks

import "github.com/steer/steer/engine"

// Plugin adds the `hooks` key to the config.
func Plugin() engine.Plugin { return engine.Plugin{Name: "hooks", Default: true} }
