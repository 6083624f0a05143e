package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/shim"
	"github.com/steer/steer/shim/internal/carry"
)

// payload is what an agent writes to its hook. Steer's own plugins send the same.
type payload struct {
	Event    string          `json:"hook_event_name"`
	Session  string          `json:"session_id"`
	Dir      string          `json:"cwd"`
	Tool     string          `json:"tool_name"`
	ID       string          `json:"tool_use_id,omitempty"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response,omitempty"`
}

// call is a payload in steer's terms. Its kind is "" unless it is about a tool that steer reads.
type call struct {
	payload
	kind       string
	workDir    string // where the tool runs
	script     string
	background bool
	files      []*engine.Action
	fault      error // why the tool's input could not be read
}

// fields is a JSON object. Unlike a struct, it does not take "Command" for "command".
type fields map[string]json.RawMessage

// text returns the first of the keys that holds a string.
func (f fields) text(keys ...string) (string, bool) {
	for _, key := range keys {
		var value *string
		if json.Unmarshal(f[key], &value) == nil && value != nil {
			return *value, true
		}
	}
	return "", false
}

func (f fields) is(key string) bool { return string(f[key]) == "true" }

func (a Agent) read(data []byte) (*call, error) {
	c := &call{}
	if err := json.Unmarshal(data, &c.payload); err != nil {
		return nil, fmt.Errorf("the payload from %s is not what steer expects: %w", a.Title, err)
	}
	if c.Event == "" {
		return nil, fmt.Errorf("the payload from %s names no event", a.Title)
	}
	var err error
	if c.Dir, err = filepath.Abs(c.Dir); err != nil {
		return nil, fmt.Errorf("the payload from %s names no directory: %w", a.Title, err)
	}
	c.workDir = c.Dir
	if i := slices.IndexFunc(a.tools, func(t tool) bool { return t.name == c.Tool }); i >= 0 {
		c.kind, c.background = a.tools[i].kind, a.tools[i].background
		if err := c.readInput(); err != nil {
			c.fault = fmt.Errorf("cannot read the input of %s's %s tool: %w", a.Title, c.Tool, err)
		}
	}
	return c, nil
}

func (c *call) readInput() error {
	var input fields
	if err := json.Unmarshal(c.Input, &input); err != nil {
		return err
	}
	switch c.kind {
	case engine.Exec:
		script, ok := input.text("command")
		if !ok && c.Tool != "Monitor" { // which can also watch a socket
			return errors.New("it has no command")
		}
		// A model may copy the line from an earlier call. It is not taken at its word.
		_, c.script = carry.CutExports(script)
		dir, _ := input.text("dir_path", "workdir")
		c.workDir = resolve(c.Dir, dir)
		c.background = c.background || input.is("run_in_background") || input.is("is_background")
	case patchKind:
		patch, ok := input.text("command", "patchText")
		if !ok {
			return errors.New("it has no patch")
		}
		c.files = patchActions(patch, c.Dir)
	default:
		return c.readFileInput(input)
	}
	return nil
}

func (c *call) readFileInput(input fields) error {
	path, ok := input.text("file_path", "filePath", "path", "notebook_path")
	if !ok {
		return errors.New("it has no path")
	}
	var edits []fields
	if list, ok := input.text("edits"); ok { // some models send the list as a string, and pi accepts that
		input["edits"] = json.RawMessage(list)
	}
	if list := input["edits"]; list != nil {
		if err := json.Unmarshal(list, &edits); err != nil {
			return err
		}
	}
	for i, edit := range append(edits, input) {
		content, ok := edit.text("content", "new_string", "newString", "newText", "new_source")
		replaced, _ := edit.text("old_string", "oldString", "oldText")
		if ok || i == 0 {
			c.files = append(c.files, fileAction(c.kind, c.Dir, path, content, replaced))
		}
	}
	return nil
}

// replacedFact is the fact of an engine.Edit that holds the text which "content" replaces, where the tool gives it.
const replacedFact = "replaced"

func fileAction(kind, dir, path, content, replaced string) *engine.Action {
	return &engine.Action{Kind: kind, Dir: dir, Facts: map[string]string{"path": resolve(dir, path), "content": content, replacedFact: replaced}}
}

// resolve reads a path as agents' tools do, which includes a leading tilde.
func resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path+"/", "~/"); ok {
		return filepath.Join(cmp.Or(os.Getenv("HOME"), "/"), rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// key is the same before and after one tool call. Gemini CLI gives calls no id.
func (c *call) key() string {
	id := c.ID
	if id == "" {
		id = c.Tool + "\x00" + c.script
		for _, file := range c.files {
			id += "\x00" + file.Facts["path"]
		}
	}
	return carry.Digest(c.Session + "\x00" + id)
}

// CanaryPayload returns what the agent would send before running shim.Canary in dir.
func (a Agent) CanaryPayload(dir string) ([]byte, error) {
	return json.Marshal(payload{
		Event: a.Before, Session: "steer-doctor", Dir: dir, Tool: a.tools[0].name,
		Input: json.RawMessage(`{"command":"` + shim.Canary + `"}`),
	})
}
