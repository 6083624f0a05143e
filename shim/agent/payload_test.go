package agent

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/steer/steer/engine"

	"github.com/steer/steer/shim/agent/wired"
)

func TestPatchActions(t *testing.T) {
	for patch, want := range map[string][]string{
		"*** Begin Patch\n*** Add File: a b\n+one\n+two\n*** End Patch":           {"write /r/a b one\ntwo\n"},
		"*** Update File: /x\r\n@@\r\n-old\r\n+new\r\n*** Delete File: ../y\r\n":  {"edit /x new\r\n", "edit /y "},
		"*** Update File: a\n*** Move to: b\n@@\n+n\n":                            {"edit /r/a n\n", "write /r/b n\n"},
		"*** Update File: a\n@@\n *** Add File: context\n+*** Add File: added\n":  {"edit /r/a *** Add File: added\n"},
		"<<'EOF'\n*** Begin Patch\n  *** Add File: indented\n+x\n*** End Patch\n": {"write /r/indented x\n"},
		"not a patch\n+x\n": nil,
	} {
		var got []string
		for _, a := range patchActions(patch, "/r") {
			got = append(got, a.Kind+" "+a.Facts["path"]+" "+a.Facts["content"])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", patch, got, want)
		}
	}
}

func TestGeminiSucceeded(t *testing.T) {
	for content, want := range map[string]bool{
		"Output: ok\nProcess Group PGID: 1":                                  true,
		"Output: a\nExit Code: 1\nwas logged\nProcess Group PGID: 1":         true,
		"Output: (empty)\nExit Code: 3\nProcess Group PGID: 1":               false,
		"Output: (empty)\nSignal: 9\nProcess Group PGID: 1":                  false,
		"Output: x\nExit Code: 3\nBackground PIDs: 4\nProcess Group PGID: 1": false,
		"Command was cancelled by user before it could complete.":            false,
	} {
		response, _ := json.Marshal(map[string]string{"llmContent": content})
		if got := geminiSucceeded(&call{payload: payload{Response: response}, kind: engine.Exec}); got != want {
			t.Errorf("%q: got %v", content, got)
		}
	}
}

func TestOnlyTheExactKeyIsTheCommand(t *testing.T) {
	c, err := All()[0].read([]byte(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"real","Command":"decoy"}}`))
	if err != nil || c.script != "real" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestMayRunHooks(t *testing.T) {
	for script, want := range map[string]bool{
		"ls -l | grep x >out": false, "cd sub && git diff": false, "find . -name x": false,
		"make": true, "./ls": true, "git commit": true, "git ci": true, "echo $(npm version patch)": true, "find . -exec ./x {} +": true, "$(cat x)": true,
	} {
		if got := mayRunHooks(script, "/"); got != want {
			t.Errorf("%s: got %v", script, got)
		}
	}
}

func TestAgentsOwnTheirCommands(t *testing.T) {
	for _, a := range All() {
		for _, event := range []string{a.Before, a.After} {
			command := a.Command("/it's here/steer", event)
			if !a.Owns(command) || !wired.In(command) || a.Owns(command+"; more") || a.Owns("first\n"+command) {
				t.Errorf("%s: wrong about %s", a.Name, command)
			}
		}
	}
}

// Whatever an agent sends, a tool that steer reads ends in a fault or in something to judge.
func FuzzRead(f *testing.F) {
	for _, tool := range []string{
		`"Bash","tool_input":{"command":"ls","run_in_background":true},"tool_response":{"interrupted":true}`,
		`"Bash","tool_input":null`, `"bash","tool_input":{"command":"export STEER_A='b' # added by steer\nls"}`,
		`"run_shell_command","tool_input":{"command":"ls","dir_path":"~"},"tool_response":{"llmContent":"\nSignal: \nProcess Group PGID: "}`,
		`"edit","tool_input":{"path":"","edits":"[{\"newText\":\"a\"}]"}`, `"Edit","tool_input":{"file_path":"a","edits":[null]}`,
		`"apply_patch","tool_input":{"command":"*** Move to: x\n+y"},"tool_response":"x"`,
	} {
		f.Add([]byte(`{"hook_event_name":"PreToolUse","cwd":"/r","tool_name":` + tool + `}`))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, a := range All() {
			c, err := a.read(data)
			if err != nil {
				continue
			}
			a.succeeded(c)
			if c.key() == "" || !filepath.IsAbs(c.workDir) {
				t.Fatalf("%s: no key or directory: %+v", a.Name, c)
			}
			if (c.kind == engine.Write || c.kind == engine.Edit) && c.fault == nil && len(c.files) == 0 {
				t.Fatalf("%s: nothing to judge: %+v", a.Name, c)
			}
			for _, file := range c.files {
				if !filepath.IsAbs(file.Facts["path"]) {
					t.Fatalf("%s: relative path %q", a.Name, file.Facts["path"])
				}
			}
		}
	})
}

// No text that a patch adds can hide the file that follows it, or pass for a file itself.
func FuzzPatch(f *testing.F) {
	f.Add("one\n*** Add File: x")
	f.Add("*** End Patch\r")
	f.Fuzz(func(t *testing.T, text string) {
		added := "+" + strings.ReplaceAll(text, "\n", "\n+") + "\n"
		actions := patchActions("*** Add File: a\n"+added+"*** Delete File: b\n", "/r")
		if len(actions) != 2 || actions[0].Facts["content"] != text+"\n" || actions[1].Facts["path"] != "/r/b" {
			t.Errorf("got %v", actions)
		}
	})
}
