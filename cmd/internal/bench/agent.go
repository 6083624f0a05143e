package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

const safetyNet = "cc-safety-net@2.4.5"

// agentSuite times the answer to Claude Code's PreToolUse hook: the two programs alone, and through /bin/sh as that agent calls them.
func agentSuite(l *lab) {
	peer := l.peer(safetyNet, "cc-safety-net/dist/bin/cc-safety-net.js")
	dir := l.repository(map[string]string{".steer.yaml": policy(15)}, 10)
	l.run(dir, l.steer, "install", "--agent", "claude")
	node, err := exec.LookPath("node")
	check(err)
	calls := []struct {
		name       string
		own, other []string
	}{
		{"directly", []string{l.path("home", ".local", "share", "steer", "bin", "steer"), "agent-hook", "claude"},
			[]string{node, peer, "hook", "--claude-code"}},
		{"through sh", []string{"/bin/sh", "-c", wiredHook(l.path("home", ".claude", "settings.json"))},
			[]string{"/bin/sh", "-c", "node '" + peer + "' hook --claude-code"}},
	}

	fmt.Printf("| Command | Called | steer | %s | Times faster | Memory |\n|---|---|--:|--:|--:|--:|\n", safetyNet)
	for _, command := range []string{"ls -la src", "git commit -m wip"} {
		payload := l.path("payload.json")
		write(payload, fmt.Sprintf(`{"session_id":"bench","cwd":%q,"hook_event_name":"PreToolUse","tool_name":"Bash",`+
			`"tool_input":{"command":%q},"tool_use_id":"1"}`, dir, command))
		for _, call := range calls {
			own, other := &contender{dir: dir, stdin: payload, args: call.own}, &contender{dir: dir, stdin: payload, args: call.other}
			l.race(l.runs/5, own, other)
			fmt.Printf("| `%s` | %s | %.2f ms | %.1f ms | %.1f | %.1f MB |\n", command, call.name, own.ms(), other.ms(), other.ms()/own.ms(), own.mb())
		}
	}
}

// wiredHook returns the command that `steer install` gave Claude Code.
func wiredHook(path string) string {
	var settings struct {
		Hooks struct {
			PreToolUse []struct{ Hooks []struct{ Command string } }
		}
	}
	data, err := os.ReadFile(path)
	check(err)
	check(json.Unmarshal(data, &settings))
	return settings.Hooks.PreToolUse[0].Hooks[0].Command
}
