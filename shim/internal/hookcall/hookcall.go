// Package hookcall is the shell text by which an agent's settings call steer: PREFIX 'BINARY' agent-hook AGENT FALLBACK.
package hookcall

import (
	"strings"

	"github.com/steer/steer/shim/internal/literal"
)

// Subcommand is the one that agents' hooks call.
const Subcommand = "agent-hook"

// Prefix may come before the call. It saves the Go runtime from starting threads that a check has no use for.
const Prefix = "GOMAXPROCS=1 "

// Fallback follows the call of a hook that can deny. Agents run the tool after any exit status but 2,
// which a missing or killed binary would not give. It reads the same in sh, zsh and fish.
const Fallback = ` || /bin/sh -c 'echo "steer could not check this, so it was not run. Ask the user to run: steer doctor" >&2; exit 2'`

// Agent returns the agent's name if a script is such a call and nothing else, and otherwise "".
func Agent(script string) string {
	if !strings.Contains(script, " "+Subcommand+" ") {
		return ""
	}
	words := literal.Words(strings.TrimSuffix(strings.TrimPrefix(script, Prefix), Fallback))
	if len(words) != 3 || !strings.HasSuffix(words[0], "/steer") || words[1] != Subcommand || strings.Contains(script, "\n") {
		return ""
	}
	return words[2]
}
