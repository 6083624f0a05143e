package shell_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/steer/steer/engine/shell"
)

// repeated fills in a template with 0, 1, 2 and so on for "#", until the text has the size.
func repeated(size int, template string) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		text.WriteString(strings.ReplaceAll(template, "#", strconv.Itoa(i)))
	}
	return text.String()
}

const snapshotEntry = `_tool_# () 
{ 
    local cur="${COMP_WORDS[COMP_CWORD]}" prev;
    if [[ -n "$1" && $cur == -* ]]; then
        COMPREPLY=($(compgen -W "--help --version" -- "$cur"));
    else
        case "$prev" in build | test) command tool "$@" 2> /dev/null || return 1 ;; esac;
    fi
}
declare -x TOOL_#_HOME="/opt/tool/#"
export TOOL_#_PATH="$HOME/.tool/#/bin:$PATH"
alias t#='tool --profile #'
`

// restoreEntry is how an agent saves and restores one variable around its snapshot, before every command.
const restoreEntry = `__HAD_#="${SETTING_#+x}"
__WAS_#="${SETTING_#-}"
if [ -n "${__HAD_#}" ]; then
  if [ -z "${SETTING_#+x}" ] || [ "${SETTING_#-}" != "${__WAS_#}" ]; then export SETTING_#="${__WAS_#}"; else export SETTING_#; fi
else builtin unset SETTING_# 2>/dev/null || command unset SETTING_#; fi
builtin unset __HAD_# __WAS_# 2>/dev/null || command unset __HAD_# __WAS_#
`

const ordinaryLines = `export STEP="step #"
if grep -q pattern file#; then found=#; fi
echo "$STEP: $found" | sort | head -n 3
(cd / && make target#)
`

func benchmark(b *testing.B, script string) {
	opts := shell.Options{Dir: b.TempDir(), Env: []string{"HOME=/home/me", "PATH=/usr/bin:/bin"}, Marker: "mark:", Visit: func(*shell.Command) error { return nil }}
	b.ReportAllocs()
	b.SetBytes(int64(len(script)))
	for b.Loop() {
		if _, err := shell.Walk(script, opts); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkWalk(b *testing.B) {
	for _, row := range []struct{ name, script string }{
		{"tiny", "ls -la"},
		{"commit", `git add -A && git commit -m "Fix the parser"`},
		{"pipeline", `go test ./... 2>&1 | tail -n 20`},
		{"wrapped", `source ~/snapshot.sh 2>/dev/null || true && shopt -u extglob 2>/dev/null || true && eval 'ls -la' </dev/null && pwd -P >| /tmp/cwd`},
		{"snapshot", repeated(38<<10, snapshotEntry) + "ls -la"},
		{"restore", repeated(38<<10, restoreEntry) + "ls -la"},
	} {
		b.Run(row.name, func(b *testing.B) { benchmark(b, row.script) })
	}
}

// BenchmarkSize shows the same MB/s at each size if the cost is linear.
func BenchmarkSize(b *testing.B) {
	for _, size := range []int{10, 100, 1000} {
		b.Run(fmt.Sprintf("commands/%dKB", size), func(b *testing.B) { benchmark(b, repeated(size<<10, ordinaryLines)) })
		b.Run(fmt.Sprintf("heredoc/%dKB", size), func(b *testing.B) { benchmark(b, "cat >f <<END\n"+repeated(size<<10, "line #\n")+"END") })
	}
}
