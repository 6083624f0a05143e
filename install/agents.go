package install

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/install/internal/settings"
	"github.com/steer/steer/shim/agent"
	"github.com/steer/steer/shim/agent/wired"
)

//go:embed plugins
var plugins embed.FS

const pluginSignature = "// Written by `steer install`; `steer uninstall` removes it."

// wiring records one file through which an agent calls steer, with what it takes to leave no trace.
type wiring struct {
	Version int           `json:"version"`
	Agent   string        `json:"agent"`
	File    string        `json:"file"`
	Made    []string      `json:"made,omitempty"` // the file and directories that did not exist, innermost first
	Undo    settings.Undo `json:"undo,omitempty"`
}

// Found reports whether the agent's program is on PATH.
func Found(a agent.Agent) bool {
	_, err := exec.LookPath(a.Name)
	return err == nil
}

// Wire makes an agent call the installed binary. If it fails, the agent's settings are as they were.
func Wire(a agent.Agent) error {
	binary, err := BinaryPath()
	if err != nil {
		return err
	}
	dir, err := dataPath(wiringDir)
	if err != nil {
		return err
	}
	w := wiring{Version: 1, Agent: a.Name, Undo: settings.Undo{}}
	if w.File, err = filepath.Abs(a.File()); err != nil {
		return err
	}
	record := filepath.Join(dir, shortHash(w.File)+".json")
	if data, err := os.ReadFile(record); err == nil {
		_ = json.Unmarshal(data, &w) // at worst an empty object is left behind
	}
	old, err := readSettings(w.File)
	if err != nil {
		return err
	}
	for path := w.File; old == nil && !slices.Contains(w.Made, path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		w.Made = append(w.Made, path)
	}
	text, err := w.wired(a, binary, old)
	if err != nil {
		return fmt.Errorf("%s was left alone: %w", w.File, err)
	}
	data, err := json.Marshal(w)
	if err != nil {
		return err
	}
	if err := writeFile(record, data, 0o600); err != nil {
		return err
	}
	return writeSettings(w.File, old, text)
}

// wired returns the file's text with steer in it.
func (w *wiring) wired(a agent.Agent, binary string, old []byte) ([]byte, error) {
	if a.Plugin {
		if old != nil && !bytes.HasPrefix(old, []byte(pluginSignature)) {
			return nil, errors.New("steer did not write it; give it another name")
		}
		return pluginText(a, binary)
	}
	file, err := settings.Parse(old)
	if err != nil {
		return nil, err
	}
	// Hooks that are right stay where they are: Codex's approval goes by position.
	if hasHooks(file, a, binary) {
		return old, nil
	}
	if wired.In(string(old)) {
		if file, err = settings.Parse(file.Remove(a.Owns, w.Undo, false)); err != nil {
			return nil, err
		}
	}
	clear(w.Undo)
	for _, event := range events(a) {
		if err := file.Add(event, hookGroup(a, binary, event), w.Undo); err != nil {
			return nil, err
		}
	}
	return file.Bytes(), nil
}

func events(a agent.Agent) []string {
	return slices.DeleteFunc([]string{a.Before, a.After, a.Failed, a.Prompt}, func(event string) bool { return event == "" })
}

func hookGroup(a agent.Agent, binary, event string) settings.Group {
	group := settings.Group{Hooks: []settings.Handler{{Type: "command", Command: a.Command(binary, event)}}}
	if event != a.Prompt {
		group.Matcher = a.Matcher
	}
	return group
}

// hasHooks reports whether the settings hold every hook that Wire would add.
func hasHooks(file *settings.File, a agent.Agent, binary string) bool {
	return !slices.ContainsFunc(events(a), func(event string) bool { return findHook(file, a, binary, event) == nil })
}

// position is where a hook is in its event's list.
type position struct{ group, handler int }

// findHook returns nil unless the settings hold the hook that Wire would add for an event, with no key added:
// "async", "if" or "timeout" can let a command through, and any key may void Codex's approval.
func findHook(file *settings.File, a agent.Agent, binary, event string) *position {
	var groups []struct {
		Matcher string
		Hooks   []map[string]any
	}
	_ = settings.Decode(file, &groups, "hooks", event) // entries of another shape are passed over
	want := hookGroup(a, binary, event)
	same := func(hook map[string]any) bool {
		return len(hook) == 2 && hook["type"] == want.Hooks[0].Type && hook["command"] == want.Hooks[0].Command
	}
	for i, group := range groups {
		if j := slices.IndexFunc(group.Hooks, same); j >= 0 && group.Matcher == want.Matcher {
			return &position{i, j}
		}
	}
	return nil
}

func pluginText(a agent.Agent, binary string) ([]byte, error) {
	common, err := plugins.ReadFile("plugins/ask.js")
	if err != nil {
		return nil, err
	}
	own, err := plugins.ReadFile("plugins/" + a.Name + ".js")
	if err != nil {
		return nil, err
	}
	quoted, err := json.Marshal(binary)
	fill := strings.NewReplacer("STEER_BINARY", string(quoted), "STEER_AGENT", `"`+a.Name+`"`)
	return []byte(fill.Replace(string(common)) + string(own)), err
}

// unwire takes steer out of every agent's settings.
func unwire() error {
	dir, err := dataPath(wiringDir)
	if err != nil {
		return err
	}
	var failures []error
	entries, _ := os.ReadDir(dir) // no directory, no records
	for _, entry := range entries {
		var w wiring
		record := filepath.Join(dir, entry.Name())
		if data, err := os.ReadFile(record); err != nil || json.Unmarshal(data, &w) != nil {
			continue
		}
		err := w.undo()
		if err == nil {
			err = remove(record)
		}
		failures = append(failures, err)
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	for _, a := range agent.All() { // for wiring whose record is lost
		failures = append(failures, wiring{Agent: a.Name, File: a.File()}.undo())
	}
	return errors.Join(failures...)
}

func (w wiring) undo() error {
	a, _ := agent.Named(w.Agent) // one that this version does not know owns nothing
	old, err := readSettings(w.File)
	if err != nil && w.Version > 0 {
		return err
	}
	text := old
	switch {
	case !wired.In(string(old)):
	case a.Plugin && bytes.HasPrefix(old, []byte(pluginSignature)):
		text = nil
	case !a.Plugin:
		file, err := settings.Parse(old)
		if err != nil {
			return fmt.Errorf("cannot take steer's hooks out of %s: %w", w.File, err)
		}
		// A file that has since become a link is the user's, and so is what it leads to.
		_, notLink := os.Readlink(w.File)
		text = file.Remove(a.Owns, w.Undo, notLink != nil && slices.Contains(w.Made, w.File))
	}
	if err := writeSettings(w.File, old, text); err != nil {
		return err
	}
	for _, path := range w.Made {
		if path != w.File {
			_ = os.Remove(path) // a directory stays if something else is in it
		}
	}
	return nil
}
