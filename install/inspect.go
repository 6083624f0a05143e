package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/steer/steer/install/internal/settings"
	"github.com/steer/steer/shim/agent"
)

// Gap is something that is not protected.
type Gap struct{ Problem, Fix string }

// Wired reports whether the agent's settings mention steer's hook, in working order or not.
func Wired(a agent.Agent) bool {
	data, _ := os.ReadFile(a.File()) // what cannot be read is not wired
	return agent.Mentioned(data)
}

// AgentGap says why, by its settings, an agent would not call the installed binary. It returns nil if it would.
// The settings of the project at root count too.
func AgentGap(a agent.Agent, root string) *Gap {
	rewire := "run `steer install --agent " + a.Name + "`"
	binary, err := BinaryPath()
	if err != nil {
		return &Gap{err.Error(), rewire}
	}
	data, err := readSettings(a.File())
	if err != nil {
		return &Gap{err.Error(), "repair the file, then " + rewire}
	}
	file, err := settings.Parse(data)
	switch want, _ := pluginText(a, binary); {
	case !a.Plugin && err != nil:
		return &Gap{fmt.Sprintf("cannot read %s: %v", a.File(), err), "repair the file, then " + rewire}
	case !agent.Mentioned(data):
		return &Gap{"found, but not wired", rewire}
	case a.Plugin && bytes.Equal(data, want):
		return nil
	case a.Plugin || slices.ContainsFunc(events(a), func(event string) bool { return findHook(file, a, binary, event) == nil }):
		return &Gap{"its wiring in " + a.File() + " is changed or out of date", rewire}
	case a.NoComments && !file.Standard():
		return &Gap{"it ignores settings that have comments or trailing commas", "take those out of " + a.File()}
	case a.NoBOM && file.HasBOM():
		return &Gap{"it ignores settings that start with a byte order mark", "save " + a.File() + " as UTF-8 without one"}
	case a.Name == "codex":
		return codexGap(a, file, binary)
	}
	return switchedOff(a, binary, root)
}

// Friction says how the wiring gets in the way of the user's other settings for an agent. It returns nil if it does not.
func Friction(a agent.Agent) *Gap {
	var allowed []string
	data, _ := os.ReadFile(a.File()) // AgentGap reports a file that cannot be read
	if file, err := settings.Parse(data); err == nil && a.HooksOff {
		for _, list := range []string{"allowed", "core"} {
			var tools []string
			_ = settings.Decode(file, &tools, "tools", list) // a list of another shape allows nothing
			allowed = append(allowed, tools...)
		}
	}
	const export = "run_shell_command(export)"
	if slices.Contains(allowed, export) || !slices.ContainsFunc(allowed, func(tool string) bool { return strings.HasPrefix(tool, "run_shell_command(") }) {
		return nil
	}
	return &Gap{"steer puts an `export` line before commands that may commit or push, and your list of allowed commands lacks it",
		`add "` + export + `" to that list in ` + a.File()}
}

// switchedOff looks for the settings with which Claude Code and Gemini CLI ignore hooks. The nearest one counts.
func switchedOff(a agent.Agent, binary, root string) *Gap {
	paths := []string{a.File()}
	if root != "" {
		paths = []string{filepath.Join(root, "."+a.Name, "settings.local.json"), filepath.Join(root, "."+a.Name, "settings.json"), a.File()}
	}
	for _, path := range paths {
		var s struct {
			DisableAllHooks *bool
			HooksConfig     struct {
				Enabled  *bool
				Disabled []string
			}
		}
		data, _ := os.ReadFile(path) // the agent cannot use a file that steer cannot read
		if file, err := settings.Parse(data); err == nil {
			_ = settings.Decode(file, &s) // nor a value of the wrong type
		}
		switch on := s.HooksConfig.Enabled; {
		case s.DisableAllHooks != nil && *s.DisableAllHooks:
			return &Gap{"its hooks are switched off", "remove disableAllHooks from " + path}
		case on != nil && !*on || slices.Contains(s.HooksConfig.Disabled, a.Command(binary, a.Before)):
			return &Gap{"its hooks are switched off", "remove what disables them from hooksConfig in " + path}
		case s.DisableAllHooks != nil || on != nil:
			return nil
		}
	}
	return nil
}

// codexGap reads the approvals that Codex stores when a person gives them. Steer never writes one.
func codexGap(a agent.Agent, file *settings.File, binary string) *Gap {
	var config struct {
		Features struct{ Hooks *bool }
		Hooks    struct {
			State map[string]struct {
				Hash    string `toml:"trusted_hash"`
				Enabled *bool
			}
		}
	}
	home := filepath.Dir(a.File())
	path := filepath.Join(home, "config.toml")
	data, _ := os.ReadFile(path) // no file, no approval
	if err := toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &config); err != nil {
		return &Gap{fmt.Sprintf("cannot read its approvals in %s: %v", path, err), "repair the file"}
	}
	if on := config.Features.Hooks; on != nil && !*on {
		return &Gap{"its hooks are switched off", "remove features.hooks from " + path}
	}
	physical, _ := filepath.EvalSymlinks(home) // it has just been read from
	for event, label := range map[string]string{a.Before: "pre_tool_use", a.After: "post_tool_use", a.Prompt: "user_prompt_submit"} {
		at := findHook(file, a, binary, event)
		if !slices.ContainsFunc([]string{home, physical}, func(dir string) bool {
			state := config.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", filepath.Join(dir, "hooks.json"), label, at.group, at.handler)]
			return state.Hash == codexHash(label, a.Command(binary, event)) && (state.Enabled == nil || *state.Enabled)
		}) {
			return &Gap{"its hooks are not approved, and Codex skips them in silence until they are",
				"start `codex`, enter /hooks, and trust the three hooks that run steer"}
		}
	}
	return nil
}

// codexHash is how Codex identifies a hook: by its JSON with sorted keys, no space, and the defaults filled in.
func codexHash(event, command string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(command) // a string always encodes
	identity := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":600,"type":"command"}]}`, event, strings.TrimSpace(quoted.String()))
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(identity)))
}

// BinaryGap says what is wrong with the installed binary. It returns nil if that is a copy of the running one.
func BinaryGap() *Gap {
	path, err := BinaryPath()
	if err != nil {
		return &Gap{err.Error(), reinstall}
	}
	if !isExecutable(path) {
		return &Gap{path + " is missing", reinstall}
	}
	self, _ := os.Executable() // the read below says what is wrong
	running, err := os.ReadFile(self)
	if err != nil {
		return &Gap{"cannot read the running binary: " + err.Error(), reinstall}
	}
	if installed, err := os.ReadFile(path); err != nil || !bytes.Equal(installed, running) {
		return &Gap{path + " is stale: it is not the steer that you ran", reinstall}
	}
	return nil
}
