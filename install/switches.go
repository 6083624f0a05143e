package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/steer/steer/install/internal/settings"
	"github.com/steer/steer/shim/agent"
	"github.com/steer/steer/shim/agent/wired"
)

// Wiring that is intact still goes unused if another setting switches it off, or makes the agent reject the file.

const hooksOff = "its hooks are switched off"

// peek returns as much as can be read of the value at a path of keys in a settings file.
func peek[T any](path string, keys ...string) (value T) {
	data, _ := os.ReadFile(path) // the agent cannot use a file that steer cannot read
	if file, err := settings.Parse(data); err == nil {
		_ = settings.Decode(file, &value, keys...) // nor a value of the wrong type
	}
	return value
}

// switchedOff looks for the settings with which Claude Code and Gemini CLI ignore hooks.
// Of a switch the nearest counts, while lists of disabled hooks add up.
func switchedOff(a agent.Agent, binary, root string) *Gap {
	paths := []string{a.File()}
	if root != "" {
		paths = []string{filepath.Join(root, "."+a.Name, "settings.local.json"), filepath.Join(root, "."+a.Name, "settings.json"), a.File()}
	}
	settled := false
	for _, path := range paths {
		s := peek[struct {
			DisableAllHooks *bool
			Env             struct {
				Simple json.RawMessage `json:"CLAUDE_CODE_SIMPLE"`
			}
			HooksConfig struct {
				Enabled  *bool
				Disabled []string
			}
		}](path)
		off, on := s.DisableAllHooks, s.HooksConfig.Enabled
		switch {
		case !settled && off != nil && *off:
			return &Gap{hooksOff, "remove disableAllHooks from " + path}
		case wired.Simple(string(s.Env.Simple)):
			return &Gap{hooksOff, "remove CLAUDE_CODE_SIMPLE from " + path}
		case !settled && on != nil && !*on || slices.Contains(s.HooksConfig.Disabled, a.Command(binary, a.Before)):
			return &Gap{hooksOff, "remove what disables them from hooksConfig in " + path}
		}
		settled = settled || off != nil || on != nil
	}
	return nil
}

// excluded looks for steer's extension among those that pi is told to leave out.
func excluded(a agent.Agent) *Gap {
	if a.Name != "pi" {
		return nil
	}
	path := filepath.Join(filepath.Dir(filepath.Dir(a.File())), "settings.json")
	if entry := wired.Excluding(peek[[]string](path, "extensions"), a.File()); entry != "" {
		return &Gap{"steer's extension is switched off", fmt.Sprintf("remove %q from %s", entry, path)}
	}
	return nil
}

// claudeRejects checks the types of the settings that people most often write by hand. Claude Code checks them all.
func claudeRejects(a agent.Agent, file *settings.File) *Gap {
	if a.Name != "claude" {
		return nil
	}
	type object = map[string]json.RawMessage
	var s struct {
		Model               string  `json:"model"`
		CleanupPeriodDays   float64 `json:"cleanupPeriodDays"`
		IncludeCoAuthoredBy bool    `json:"includeCoAuthoredBy"`
		Env                 object  `json:"env"`
		StatusLine          object  `json:"statusLine"`
		Sandbox             object  `json:"sandbox"`
		EnabledPlugins      object  `json:"enabledPlugins"`
		Permissions         struct {
			Allow                 []json.RawMessage `json:"allow"`
			Ask                   []json.RawMessage `json:"ask"`
			Deny                  []json.RawMessage `json:"deny"`
			AdditionalDirectories []json.RawMessage `json:"additionalDirectories"`
		} `json:"permissions"`
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](settings.Decode(file, &s)); ok {
		return rejected(a, wrong.Field)
	}
	return nil
}

func rejected(a agent.Agent, key string) *Gap {
	return &Gap{fmt.Sprintf("it does not accept %q as written, and so ignores the whole file", key), "correct or remove that in " + a.File()}
}
