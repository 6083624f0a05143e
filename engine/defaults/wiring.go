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
	"github.com/steer/steer/shim/agent/wired"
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
	if text := string(data); wired.In(text) {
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
	case name == "config.toml" && strings.HasSuffix(dir, "/.codex/"), piExtension(path) != "",
		(name == "settings.json" || name == "settings.local.json") && (strings.HasSuffix(dir, "/.claude/") || strings.HasSuffix(dir, "/.gemini/")):
		*changedSettings(a) = path
		return switchesOff(path, content) || a.Command != nil && writesSwitch(a)
	}
	return false
}

// piExtension returns steer's extension if path is the settings of a pi that has it, and otherwise "".
func piExtension(path string) string {
	extension := filepath.Join(filepath.Dir(path), "extensions", "steer.ts")
	if !strings.EqualFold(filepath.Base(path), "settings.json") || wiringIn(extension) == "" {
		return ""
	}
	return extension
}

// changedSettings holds the agent's settings without wiring that the script has last written to, or "".
// A redirection is reported before the command whose output it takes.
func changedSettings(a *engine.Action) *string {
	return engine.Memo(a.Check, "changed agent settings", func() *string { return new(string) })
}

// writesSwitch reports whether a command gives such settings the words that switch steer off.
func writesSwitch(a *engine.Action) bool {
	cmd := a.Command
	if !cmd.Redirected && len(cmd.Writes) == 0 || *changedSettings(a) == "" {
		return false
	}
	return switchesOff(*changedSettings(a), shell.Show(strings.Join(cmd.Args, " ")+cmd.Stdin()))
}

// switchesOff reports whether text, which is all or part of the settings at path, keeps their agent from calling steer.
func switchesOff(path, text string) bool {
	extension := piExtension(path)
	if extension == "" {
		return switchesHooksOff(text)
	}
	var whole struct{ Extensions []string }
	if json.Unmarshal([]byte(text), &whole) != nil { // of a part, any quoted text may be an entry
		whole.Extensions = strings.Split(text, `"`)
	}
	return wired.Excluding(whole.Extensions, extension) != ""
}

func switchesHooksOff(text string) bool {
	var decoded any
	if json.Unmarshal([]byte(text), &decoded) == nil { // which undoes its escapes
		plain, _ := json.Marshal(decoded) // what was decoded can be encoded
		text = string(plain)
	}
	text = strings.NewReplacer(`"`, "", ":", "=").Replace(strings.Join(strings.Fields(text), ""))
	_, simple, _ := strings.Cut(text, "CLAUDE_CODE_SIMPLE=")
	return containsAny(text, "disableAllHooks=true", "hooks=false") || wired.Simple(simple[:strings.IndexAny(simple+",", ",}")]) ||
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
