package install

import (
	"os"
	"strings"

	"github.com/steer/steer/engine/shell"
)

// header starts every hook that steer writes. The number is the version of the hook's call to steer.
const (
	signature = "#!/bin/sh\n# Written by `steer install`; `steer uninstall` removes it."
	header    = signature + " Format 1.\n"
)

// findNext sets $next to the hook that git would run if steer had not set core.hooksPath. It asks git each time,
// so that a tool which sets core.hooksPath later, as husky does, has its hooks run too.
const findNext = `next=${0%/*/*/*}/hooks
set -f
IFS='
'
for dir in $(git config --type=path --get-all core.hooksPath); do
	case $dir in */steer/hooks) ;; *) next=$dir ;; esac
done
next=$next/${0##*/}
`

func requireBinary(binary string) string {
	return "steer=" + shell.Quote(binary) + `
if [ ! -x "$steer" ]; then
	echo "steer: $steer is gone, so nothing can be checked. Run 'steer install' to repair it, or 'steer uninstall'." >&2
	exit 1
fi
`
}

// RulesOnly stands in the place of the next hook in a call from a git whose own hooks are switched off.
const RulesOnly = "--rules-only"

// callSteer returns a hook's last line. Next is a shell word for the hook that steer is to run after itself.
func callSteer(hook, next string) string {
	return `exec "$steer" git-hook ` + hook + " " + next + ` "$@"` + "\n"
}

func plainScript(hook, binary string) string {
	return header + requireBinary(binary) + callSteer(hook, "''")
}

func rulesScript(hook, binary string) string {
	return header + requireBinary(binary) + callSteer(hook, RulesOnly)
}

func chainingScript(hook, binary string) string {
	return header + requireBinary(binary) + findNext + callSteer(hook, `"$next"`)
}

func forwardingScript(hook string) string {
	return header + "# steer has nothing to do in " + hook + ", and only passes it on.\n" + findNext +
		`[ -x "$next" ] || exit 0` + "\n" + `exec "$next" "$@"` + "\n"
}

// isOwn reports whether steer wrote the file, and nobody has added to it.
func isOwn(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 16<<10 {
		return false
	}
	data, _ := os.ReadFile(path) // an unreadable file is not steer's
	text := string(data)
	last := text[strings.LastIndexByte(strings.TrimSuffix(text, "\n"), '\n')+1:]
	return strings.HasPrefix(text, signature) && (strings.HasPrefix(last, `exec "$steer" git-hook `) || strings.HasPrefix(last, `exec "$next" `))
}
