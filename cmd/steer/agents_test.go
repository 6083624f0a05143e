package main_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/steer/steer/shim/agent"
)

func init() {
	commands["onlyagents"] = onlyAgents
	commands["send"] = send
	commands["rewritten"] = rewritten
	commands["approvecodex"] = approveCodex
}

// onlyagents [NAME...] leaves on PATH what tests need and an empty program for each NAME, whatever the machine has.
func onlyAgents(ts *testscript.TestScript, _ bool, args []string) {
	dir := filepath.Join(ts.Getenv("WORK"), "only-bin")
	ts.Check(os.RemoveAll(dir))
	ts.Check(os.Mkdir(dir, 0o755))
	for _, name := range []string{"git", "sh", "bash", "env", "cat", "node"} {
		if path, err := exec.LookPath(name); err == nil {
			ts.Check(os.Symlink(path, filepath.Join(dir, name)))
		}
	}
	for _, name := range args {
		ts.Check(os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"), 0o755))
	}
	ts.Setenv("PATH", binDir+":"+dir)
}

// wiredCommand returns the last hook that an agent's settings hold for an event.
func wiredCommand(ts *testscript.TestScript, name, event string) string {
	file := map[string]string{"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}[name]
	if file == "" {
		return "steer agent-hook " + name
	}
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(ts.Getenv("HOME"), file))), &settings))
	groups := settings.Hooks[event]
	if len(groups) == 0 {
		ts.Fatalf("%s has no hook for %s", file, event)
	}
	return groups[len(groups)-1].Hooks[0].Command
}

// send AGENT MOMENT [TOOL INPUT [RESPONSE]] calls the hook that the agent is wired to, as the agent would.
// MOMENT is before, after, failed or prompt. An INPUT that is not a JSON object is a command.
// The session is $SESSION or "s1", and the call's id is $CALL.
func send(ts *testscript.TestScript, neg bool, args []string) {
	a, _ := agent.Named(args[0])
	event := map[string]string{"before": a.Before, "after": a.After, "failed": a.Failed, "prompt": a.Prompt}[args[1]]
	payload := map[string]any{"hook_event_name": event, "session_id": "s1", "cwd": ts.MkAbs("."), "tool_use_id": ts.Getenv("CALL")}
	if session := ts.Getenv("SESSION"); session != "" {
		payload["session_id"] = session
	}
	if len(args) > 3 {
		payload["tool_name"], payload["tool_input"] = args[2], map[string]string{"command": args[3]}
		if strings.HasPrefix(args[3], "{") {
			payload["tool_input"] = json.RawMessage(args[3])
		}
	}
	if len(args) > 4 {
		payload["tool_response"] = json.RawMessage(args[4])
	}
	data, err := json.Marshal(payload)
	ts.Check(err)
	file := filepath.Join(ts.Getenv("WORK"), "payload.json")
	ts.Check(os.WriteFile(file, data, 0o644))
	if err := ts.Exec("sh", "-c", `cd / && sh -c "$1" <"$2"`, "sh", wiredCommand(ts, a.Name, event), file); (err != nil) != neg {
		ts.Fatalf("send: error is %v, want failure: %v", err, neg)
	}
	if out := ts.ReadFile("stdout"); strings.Contains(out, `"allow"`) || strings.Contains(out, `"approve"`) {
		ts.Fatalf("the hook approved a call")
	}
}

// rewritten sets $COMMAND to the command in the last hook's reply.
func rewritten(ts *testscript.TestScript, _ bool, _ []string) {
	var reply struct {
		HookSpecificOutput struct {
			Input struct{ Command string } `json:"tool_input"`
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &reply))
	ts.Setenv("COMMAND", reply.HookSpecificOutput.Input.Command)
}

// approvecodex stores what Codex does when a person trusts its hooks.
func approveCodex(ts *testscript.TestScript, _ bool, _ []string) {
	home, text := filepath.Join(ts.Getenv("HOME"), ".codex"), ""
	for event, label := range map[string]string{"PreToolUse": "pre_tool_use", "PostToolUse": "post_tool_use", "UserPromptSubmit": "user_prompt_submit"} {
		identity := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":false,"command":%q,"timeout":600,"type":"command"}]}`, label, wiredCommand(ts, "codex", event))
		text += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = \"sha256:%x\"\n", home+"/hooks.json:"+label+":0:0", sha256.Sum256([]byte(identity)))
	}
	ts.Check(os.WriteFile(filepath.Join(home, "config.toml"), []byte(text), 0o644))
}
