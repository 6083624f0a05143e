package defaults

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
)

// wiringFiles are where agents' settings call steer, from the home directory. A variable or a link can move
// any of them, so a file is taken for wiring by its name and its content.
var wiringFiles = []string{
	".claude/settings.json", ".gemini/settings.json", ".codex/hooks.json", ".pi/agent/extensions/steer.ts", ".config/opencode/plugins/steer.js",
}

// wiringIn returns a file's text if it is wiring, and otherwise "".
func wiringIn(path string) string {
	name := "/" + strings.ToLower(filepath.Base(path))
	if !slices.ContainsFunc(wiringFiles, func(file string) bool { return strings.HasSuffix(file, name) }) {
		return ""
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := os.ReadFile(path) // the agent cannot read it either
	if text := string(data); strings.Contains(text, "/steer' agent-hook ") || strings.Contains(text, `(steer, ["agent-hook"`) {
		return text
	}
	return ""
}

// holdsWiring reports whether wiring is somewhere below a directory.
func holdsWiring(dir string) bool {
	return slices.ContainsFunc(wiringFiles, func(file string) bool {
		for more := true; more; _, file, more = strings.Cut(file, "/") {
			if wiringIn(filepath.Join(dir, file)) != "" {
				return true
			}
		}
		return false
	})
}

// unwires reports whether a change to a file may keep an agent from calling steer. The same files hold
// settings that an agent may well be asked to change, so a file tool that leaves the hooks alone passes.
func unwires(a *engine.Action, path string) bool {
	content, replaced := a.Facts["content"], a.Facts["replaced"]
	if text := wiringIn(path); text != "" {
		switch {
		case a.Kind == engine.Edit && replaced != "" && strings.Contains(text, replaced):
			content = strings.ReplaceAll(text, replaced, content)
		case a.Kind != engine.Write:
			return true
		}
		return !sameHooks(text, content) || switchesHooksOff(content) && !switchesHooksOff(text)
	}
	switch dir, name := filepath.Split(strings.ToLower(path)); {
	case name == "config.toml" && wiringIn(filepath.Join(filepath.Dir(path), "hooks.json")) != "": // Codex's approvals
		return a.Kind != engine.Edit || content+replaced == "" || containsAny(content+replaced, "hook", "trusted_hash", "sha256:", "enabled")
	case name == "config.toml" && strings.HasSuffix(dir, "/.codex/"), name == "settings.json" && strings.HasSuffix(dir, "/.pi/agent/"),
		(name == "settings.json" || name == "settings.local.json") && (strings.HasSuffix(dir, "/.claude/") || strings.HasSuffix(dir, "/.gemini/")):
		*changesSettings(a) = true
		return switchesHooksOff(content) || a.Command != nil && writesSwitch(a)
	}
	return false
}

// changesSettings holds whether the script has so far written to an agent's settings that hold no wiring.
// A redirection is reported before the command whose output it takes.
func changesSettings(a *engine.Action) *bool {
	return engine.Memo(a.Check, "changes agent settings", func() *bool { return new(bool) })
}

// writesSwitch reports whether a command gives such settings the words that switch hooks off.
func writesSwitch(a *engine.Action) bool {
	cmd := a.Command
	return (cmd.Redirected || len(cmd.Writes) > 0) && *changesSettings(a) && switchesHooksOff(shell.Show(strings.Join(cmd.Args, " ")+cmd.Stdin()))
}

func switchesHooksOff(text string) bool {
	text = strings.NewReplacer(" ", "", "\t", "", "\r", "", `"`, "", ":", "=").Replace(text)
	return containsAny(text, "disableAllHooks=true", "CLAUDE_CODE_SIMPLE=1", "CLAUDE_CODE_SIMPLE=true", "hooks=false") ||
		containsAny(text, "extensions/steer.ts", "!steer", "!extensions/*") || // pi's exclusions
		strings.Contains(text, "hooksConfig") && containsAny(text, "enabled=false", "agent-hook")
}

// sameHooks reports whether two versions of JSON settings are sure to run the same hooks.
func sameHooks(before, after string) bool {
	var old, changed map[string]any
	if json.Unmarshal([]byte(before), &old) != nil || json.Unmarshal([]byte(after), &changed) != nil {
		return false
	}
	return !slices.ContainsFunc([]string{"hooks", "hooksConfig", "disableAllHooks"}, func(key string) bool {
		return !reflect.DeepEqual(old[key], changed[key])
	})
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
