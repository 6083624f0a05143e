package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/steer/steer/install/internal/settings"
	"github.com/steer/steer/shim/agent"
)

// codexEvents are the events that Codex reads. It passes over any other, whatever that holds.
var codexEvents = []string{
	"PreToolUse", "PermissionRequest", "PostToolUse", "PreCompact", "PostCompact", "SessionStart", "SessionEnd",
	"UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop", "Interrupt",
}

// codexRejects finds what makes Codex drop the whole of hooks.json, so that there is nothing left to approve.
func codexRejects(a agent.Agent, file *settings.File) *Gap {
	var top map[string]json.RawMessage
	_ = settings.Decode(file, &top) // it is an object
	for _, key := range slices.Sorted(maps.Keys(top)) {
		if key != "hooks" && key != "description" {
			return rejected(a, key)
		}
	}
	for _, event := range codexEvents {
		var groups []struct {
			Matcher string
			Hooks   []struct {
				Type, Command string
				Timeout       uint64
			}
		}
		valid := settings.Decode(file, &groups, "hooks", event) == nil
		for _, group := range groups {
			for _, hook := range group.Hooks {
				valid = valid && slices.Contains([]string{"command", "mcp_tool", "prompt", "agent"}, hook.Type)
			}
		}
		if !valid {
			return rejected(a, "hooks."+event)
		}
	}
	return nil
}

// codexConfig is what steer reads of config.toml.
type codexConfig struct {
	Features map[string]any
	Hooks    struct {
		State map[string]struct {
			Hash    string `toml:"trusted_hash"`
			Enabled *bool
		}
	}
}

// codexGap reads Codex's switch for hooks, and the approvals that it stores when a person gives them. Steer never writes one.
func codexGap(a agent.Agent, file *settings.File, binary, root string) *Gap {
	home := filepath.Dir(a.File())
	paths := []string{filepath.Join(home, "config.toml")}
	if root != "" {
		paths = append(paths, filepath.Join(root, ".codex", "config.toml"))
	}
	configs := make([]codexConfig, len(paths))
	var off *Gap
	for i, path := range paths {
		data, _ := os.ReadFile(path) // no file, no approval
		if err := toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &configs[i]); err != nil {
			return &Gap{fmt.Sprintf("cannot read %s: %v", path, err), "repair the file"}
		}
		for _, name := range []string{"codex_hooks", "hooks"} { // the first is an older name; the last one set counts
			switch configs[i].Features[name] {
			case true:
				off = nil
			case false:
				off = &Gap{hooksOff, "remove features." + name + " from " + path}
			}
		}
	}
	if off != nil {
		return off
	}
	physical, _ := filepath.EvalSymlinks(home) // it has just been read from
	for event, label := range map[string]string{a.Before: "pre_tool_use", a.After: "post_tool_use", a.Prompt: "user_prompt_submit"} {
		at := findHook(file, a, binary, event)
		if !slices.ContainsFunc([]string{home, physical}, func(dir string) bool {
			state := configs[0].Hooks.State[fmt.Sprintf("%s:%s:%d:%d", filepath.Join(dir, "hooks.json"), label, at.group, at.handler)]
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
