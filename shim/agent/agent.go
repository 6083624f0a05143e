// Package agent speaks the hook protocols of coding agents.
//
// An agent calls steer before a tool runs, after it, and when the user sends a prompt. Steer denies or stays
// silent. It never approves, so the agent's own permission prompt is left as it is.
package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/shim/internal/hookcall"
)

// Agent describes one coding agent.
type Agent struct {
	Name  string // its program
	Title string

	// Plugin says that File is a program which steer writes whole, rather than JSON settings that steer adds to.
	Plugin bool
	// The agent's names for the three moments at which it calls steer.
	Before, After, Prompt string
	// Failed is the event that comes instead of After when a tool fails, if there is one.
	Failed string
	// Matcher selects the tools that steer reads, in the agent's settings. "" is all of them.
	Matcher string
	// HooksOff says that it switches git hooks off for its commands.
	HooksOff bool
	// NoComments says that it ignores File, in silence, if that has a comment or a trailing comma.
	// NoBOM says the same of a byte order mark.
	NoComments, NoBOM bool

	homeVar, home, file string // File is $homeVar/file, or else ~/home/file

	tools      []tool
	sessionVar string // where its commands find the session's id
	carries    carrier
	bashOnly   bool // it does not use the user's shell
	anyShell   bool // it may run its hooks in the user's shell, which need not be like sh
	deny       func(reason string) reply
	succeeded  func(c *call) bool
}

// tool says how to read the input of one of an agent's tools.
type tool struct {
	name       string
	kind       string // engine.Exec, engine.Write, engine.Edit or patchKind
	background bool   // the agent never waits for it to end
}

const patchKind = "patch"

// carrier is how variables get from the hook to the command.
type carrier int

const (
	byNote    carrier = iota // a rewritten command would miss the user's permission rules, or need an approval
	byExports                // the command is rewritten
	byEnv                    // the plugin sets them
)

// All returns the agents that steer can wire.
func All() []Agent {
	return []Agent{{
		Name: "claude", Title: "Claude Code", homeVar: "CLAUDE_CONFIG_DIR", home: ".claude", file: "settings.json", NoComments: true,
		Before: "PreToolUse", After: "PostToolUse", Failed: "PostToolUseFailure", Prompt: "UserPromptSubmit",
		Matcher: "Bash|Monitor|Write|Edit|MultiEdit|NotebookEdit",
		tools: []tool{
			{name: "Bash", kind: engine.Exec}, {name: "Monitor", kind: engine.Exec, background: true}, {name: "Write", kind: engine.Write},
			{name: "Edit", kind: engine.Edit}, {name: "MultiEdit", kind: engine.Edit}, {name: "NotebookEdit", kind: engine.Edit},
		},
		sessionVar: "CLAUDE_CODE_SESSION_ID", deny: denyPermission, succeeded: claudeSucceeded,
	}, {
		Name: "codex", Title: "Codex", homeVar: "CODEX_HOME", home: ".codex", file: "hooks.json", NoComments: true, NoBOM: true,
		Before: "PreToolUse", After: "PostToolUse", Prompt: "UserPromptSubmit",
		// Codex hands a command that is still running back to the model after a few seconds.
		tools:      []tool{{name: "Bash", kind: engine.Exec, background: true}, {name: "apply_patch", kind: patchKind}},
		sessionVar: "CODEX_THREAD_ID", anyShell: true, deny: denyPermission, succeeded: codexSucceeded,
	}, {
		Name: "gemini", Title: "Gemini CLI", homeVar: "GEMINI_CLI_HOME", file: ".gemini/settings.json",
		Before: "BeforeTool", After: "AfterTool", Prompt: "BeforeAgent",
		Matcher:    "^(run_shell_command|write_file|replace)$",
		tools:      []tool{{name: "run_shell_command", kind: engine.Exec}, {name: "write_file", kind: engine.Write}, {name: "replace", kind: engine.Edit}},
		sessionVar: engine.SessionVar, carries: byExports, HooksOff: true, bashOnly: true, deny: denyDecision, succeeded: geminiSucceeded,
	}, {
		Name: "pi", Title: "pi", Plugin: true, homeVar: "PI_CODING_AGENT_DIR", home: ".pi/agent", file: "extensions/steer.ts",
		Before: "tool_call", After: "tool_result", Prompt: "input",
		tools:      []tool{{name: "bash", kind: engine.Exec}, {name: "write", kind: engine.Write}, {name: "edit", kind: engine.Edit}},
		sessionVar: "PI_SESSION_ID", carries: byExports, bashOnly: true, deny: denyDecision, succeeded: pluginSucceeded,
	}, {
		Name: "opencode", Title: "opencode", Plugin: true, homeVar: "XDG_CONFIG_HOME", home: ".config", file: "opencode/plugins/steer.js",
		Before: "tool.execute.before", After: "tool.execute.after", Prompt: "chat.message",
		tools: []tool{
			{name: "bash", kind: engine.Exec}, {name: "write", kind: engine.Write}, {name: "edit", kind: engine.Edit},
			{name: "multiedit", kind: engine.Edit}, {name: "apply_patch", kind: patchKind}, {name: "patch", kind: patchKind},
		},
		sessionVar: engine.SessionVar, carries: byEnv, deny: denyDecision, succeeded: pluginSucceeded,
	}}
}

// Named finds an agent by its Name or its Title.
func Named(name string) (Agent, bool) {
	all := All()
	i := slices.IndexFunc(all, func(a Agent) bool {
		return strings.EqualFold(a.Name, name) || strings.EqualFold(a.Title, strings.ReplaceAll(name, "-", " "))
	})
	if i < 0 {
		return Agent{}, false
	}
	return all[i], true
}

// File returns the file among the user's settings through which the agent calls steer. It may not exist.
func (a Agent) File() string {
	return filepath.Join(cmp.Or(os.Getenv(a.homeVar), filepath.Join(os.Getenv("HOME"), a.home)), a.file)
}

// Command returns the shell command that the agent is to run for an event.
func (a Agent) Command(binary, event string) string {
	command := shell.Quote(binary) + " " + hookcall.Subcommand + " " + a.Name
	if !a.anyShell {
		command = hookcall.Prefix + command
	}
	if event == a.Before {
		command += hookcall.Fallback
	}
	return command
}

// Owns reports whether a command in the agent's settings is one that Command returned, for any binary.
func (a Agent) Owns(command string) bool { return hookcall.Agent(command) == a.Name }
