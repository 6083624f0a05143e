package shim

import (
	"os"
	"strings"

	"github.com/steer/steer/shim/internal/hookcall"
	"github.com/steer/steer/shim/internal/literal"
)

// An agent puts text of its own around the model's command, and runs scripts of its own when it starts.
// The user's rules are not about those. Text that is not recognised here is judged whole, which is
// always safe: the walker follows eval, exec and subshells.

// HookCommand is the subcommand that agents' hooks call.
const HookCommand = hookcall.Subcommand

// unwrap returns the model's command, which is "" if the script is all the agent's own. Self is the shell's argv[0].
func unwrap(script, self string) string {
	if hookcall.Agent(script) != "" { // Gemini CLI runs its hooks with the bash on PATH
		return ""
	}
	for _, try := range []func(script, self string) (string, bool){fromClaude, fromCodex, fromGemini} {
		if command, ok := try(script, self); ok {
			return command
		}
	}
	return script
}

func fromClaude(script, self string) (string, bool) {
	if os.Getenv("CLAUDECODE") == "" {
		return "", false
	}
	if strings.HasPrefix(strings.TrimSpace(script), `\builtin echo '--- claude-code-snapshot-started ---'`) {
		return "", strings.Contains(script, "SNAPSHOT_FILE=") && strings.HasSuffix(os.Getenv("AI_AGENT"), "_harness")
	}
	// The sandbox sets up its proxies, and then calls this shell again with the command.
	if call := self + " -c '"; os.Getenv("SANDBOX_RUNTIME") != "" && strings.HasPrefix(strings.TrimPrefix(script, call), "_srt_") {
		return "", strings.Contains(script, call)
	}
	if setup, ok := strings.CutSuffix(script, " && env"); ok && strings.HasPrefix(setup, "{ 'eval' ") {
		return "", onlySetsUp(setup)
	}
	const saveDir = " && pwd -P >| "
	end := strings.LastIndex(script, saveDir)
	if end < 0 || len(literal.Words(script[end+len(saveDir):])) != 1 {
		return "", false
	}
	setup, quoted, _ := strings.Cut(strings.TrimSuffix(script[:end], " < /dev/null"), " && eval ")
	if words := literal.Words(quoted); len(words) == 1 && onlySetsUp(setup) {
		return words[0], true
	}
	return "", false
}

func fromCodex(script, _ string) (string, bool) {
	if strings.HasPrefix(script, "__CODEX_SNAPSHOT_") && os.Getenv("CODEX_THREAD_ID") != "" {
		setup, call, _ := strings.Cut(script, "\nexec '")
		if words := literal.Words("'" + call); len(words) == 3 && words[1] == "-c" && onlySetsUp(setup) {
			return words[2], true
		}
	}
	if os.Getenv("CODEX_THREAD_ID") != "" { // start-up comes before there is a thread
		return "", false
	}
	if file, ok := strings.CutPrefix(script, "set -e; . "); ok {
		return "", len(literal.Words(file)) == 1 && strings.Contains(file, "/shell_snapshots/")
	}
	return "", strings.HasPrefix(script, "if [ ") && strings.Contains(script, " '# Snapshot file'\n") && strings.Contains(script, "__codex_snapshot_")
}

func fromGemini(script, _ string) (string, bool) {
	if os.Getenv("GEMINI_CLI") == "" {
		return "", false
	}
	setup, rest, _ := strings.Cut(script, "\n(\n  trap 'jobs -p > \"$_bgpids_file\"' EXIT\n")
	command, ok := strings.CutSuffix(rest, "\n)\n__code=$?\nexit $__code")
	return command, ok && onlySetsUp(setup)
}
