package agent

import (
	"encoding/json"
	"strings"

	"github.com/steer/steer/engine"
)

// reply is what a hook prints. Each agent is sent only the fields that it knows.
type reply struct {
	Decision string   `json:"decision,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Specific specific `json:"hookSpecificOutput,omitzero"`
	Message  string   `json:"systemMessage,omitempty"` // for the user
	Env      []string `json:"env,omitempty"`
}

type specific struct {
	Event    string    `json:"hookEventName"`
	Decision string    `json:"permissionDecision,omitempty"`
	Reason   string    `json:"permissionDecisionReason,omitempty"`
	Input    rewritten `json:"tool_input,omitzero"`
}

// rewritten is merged into the tool's input.
type rewritten struct {
	Command string `json:"command"`
}

func denyPermission(reason string) reply {
	return reply{Specific: specific{Event: "PreToolUse", Decision: "deny", Reason: reason}}
}

func denyDecision(reason string) reply { return reply{Decision: "deny", Reason: reason} }

// Denial returns the reason if a hook's output denies the call in this agent's protocol, and otherwise "".
func (a Agent) Denial(output []byte) string {
	var got reply
	if json.Unmarshal(output, &got) != nil {
		return ""
	}
	reason := got.Reason + got.Specific.Reason
	if want := a.deny(reason); got.Decision != want.Decision || got.Specific != want.Specific {
		return ""
	}
	return reason
}

func (c *call) response() fields {
	var response fields
	_ = json.Unmarshal(c.Response, &response) // what cannot be read proves no success
	return response
}

// claudeSucceeded sorts out what Claude Code does not call a failure: a command that is still running,
// and an exit status that it explains away, such as grep's 1.
func claudeSucceeded(c *call) bool {
	response := c.response()
	unfinished, _ := response.text("backgroundTaskId")
	explained, _ := response.text("returnCodeInterpretation", "exitMeaning")
	return !c.background && !response.is("interrupted") && unfinished+explained == ""
}

// codexSucceeded knows about patches alone. For a command, Codex reports the output and no exit status.
func codexSucceeded(c *call) bool {
	var output string
	return c.kind == patchKind && json.Unmarshal(c.Response, &output) == nil && strings.Contains(output, "Success. Updated the following files")
}

// geminiSucceeded reads the lines that follow a command's output. They name any exit status but 0, and end with
// the process group only if the command ran to its end.
func geminiSucceeded(c *call) bool {
	response := c.response()
	if failure := string(response["error"]); response == nil || failure != "" && failure != "null" {
		return false
	}
	if c.kind != engine.Exec {
		return true
	}
	content, _ := response.text("llmContent")
	end := strings.LastIndex(content, "\nProcess Group PGID: ")
	if c.background || end < 0 {
		return false
	}
	for _, label := range []string{"\nExit Code: ", "\nSignal: ", "\nError: "} {
		// The output may hold the same words, but a status comes last, or just before the background processes.
		if at := strings.LastIndex(content[:end], label); at >= 0 {
			_, rest, _ := strings.Cut(content[at+1:end], "\n")
			if rest == "" || strings.HasPrefix(rest, "Background PIDs: ") {
				return false
			}
		}
	}
	return true
}

func pluginSucceeded(c *call) bool { return c.response().is("succeeded") }
