package shim

import (
	"strings"
	"testing"

	"github.com/steer/steer/shim/internal/hookcall"
)

func TestUnwrap(t *testing.T) {
	const (
		whole       = "the whole script"
		claude      = "CLAUDECODE=1"
		claudeSetup = `source /h/.claude/shell-snapshots/s.sh 2>/dev/null || true && { \builtin unalias -- 'which'; } >/dev/null 2>&1 || true && { 'eval' 'case $A in b) unset -v c;; esac' || :; }`
		claudeCall  = ` && eval 'echo '"'"'a && eval b'"'"' # c' < /dev/null && pwd -P >| /tmp/claude-1-cwd`
		snapshot    = "\n  \\builtin echo '--- claude-code-snapshot-started ---'\n  SNAPSHOT_FILE=/h/s.sh\n  source ~/.bashrc"
		geminiCall  = "\n(\n  trap 'jobs -p > \"$_bgpids_file\"' EXIT\nmake # why\n)\n__code=$?\nexit $__code"
		codexSetup  = "__CODEX_SNAPSHOT_A=\"${B-}\"\nif . '/h/.codex/shell_snapshots/s.sh' >/dev/null 2>&1; then :; fi\n"
		hook        = hookcall.Prefix + "'/h/bin/steer' agent-hook gemini" + hookcall.Fallback
	)
	for _, test := range []struct{ env, script, want string }{
		{claude, claudeSetup + claudeCall, "echo 'a && eval b' # c"},
		{claude, "exec 3<&- || exit 126; " + claudeSetup + " && eval ls && pwd -P >| /tmp/c/cwd-1", "ls"},
		{claude, "{ 'eval' 'unset -v a' || :; } && env", ""},
		{claude + " AI_AGENT=claude-code_harness", snapshot, ""},
		{claude + " SANDBOX_RUNTIME=1", "_srt_sock=a; socat & /shim/bash -c 'inner'", ""},
		{"GEMINI_CLI=1", "shopt -u extglob; _bgpids_file=/tmp/b" + geminiCall, "make # why"},
		{"CODEX_THREAD_ID=1", codexSetup + "exec '/shim/bash' -c 'make'", "make"},
		{"", `set -e; . "/h/.codex/shell_snapshots/s.tmp"`, ""},
		{"", hook, ""},

		// Look-alikes hide nothing.
		{"", claudeSetup + claudeCall, whole},
		{claude, "make clean; " + claudeSetup + claudeCall, whole},
		{claude, "echo >file; " + claudeSetup + claudeCall, whole},
		{claude, claudeSetup + claudeCall + "; make clean", whole},
		{claude, claudeSetup + ` && eval "$X" && pwd -P >| /tmp/cwd`, whole},
		{claude, "{ 'eval' 'make clean'; } && env", whole},
		{claude, snapshot, whole},
		{claude + " SANDBOX_RUNTIME=1", "_srt_sock=a; make clean", whole},
		{"GEMINI_CLI=1", "make clean" + geminiCall, whole},
		{"CODEX_THREAD_ID=1", codexSetup + "make clean\nexec '/shim/bash' -c 'true'", whole},
		{"CODEX_THREAD_ID=1", codexSetup + "export A=\"$(make clean)\"\nexec '/shim/bash' -c 'true'", whole},
		{"CODEX_THREAD_ID=1", codexSetup + "builtin exec make clean\nexec '/shim/bash' -c 'true'", whole},
		{"CODEX_THREAD_ID=1", codexSetup + "$A clean; : >&file\nexec '/shim/bash' -c 'true'", whole},
		{"", `set -e; . "/h/shell_snapshots/s"; make clean`, whole},
		{"", hook + "; make clean", whole},
	} {
		for _, name := range []string{"CLAUDECODE", "AI_AGENT", "SANDBOX_RUNTIME", "GEMINI_CLI", "CODEX_THREAD_ID"} {
			t.Setenv(name, "")
		}
		for pair := range strings.FieldsSeq(test.env) {
			name, value, _ := strings.Cut(pair, "=")
			t.Setenv(name, value)
		}
		if test.want == whole {
			test.want = test.script
		}
		if got := unwrap(test.script, "/shim/bash"); got != test.want {
			t.Errorf("with %q, %q gave %q", test.env, test.script, got)
		}
	}
}
