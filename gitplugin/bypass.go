package gitplugin

import (
	"slices"
	"strings"

	"github.com/steer/steer/engine"
)

// SkipsHooks reports whether a git command would go around its hooks, or point git at other ones.
// It is false for any other action.
func SkipsHooks(a *engine.Action) bool {
	if a.Program() != "git" {
		return false
	}
	const hooksPath = "core.hookspath"
	line := a.Line()
	switch subcommand(line) {
	case "commit", "push", "merge", "pull", "am", "rebase", "cherry-pick", "revert":
		if line.Has("dry-run") {
			return false
		}
		v := view{action: a, cmd: a.Command, line: line}
		return line.Has("no-verify") || slices.ContainsFunc(v.passedSettings(), func(s setting) bool { return s.key == hooksPath })
	case "config":
		key, _ := configChange(line)
		if line.Has("remove-section", "rename-section") || strings.HasSuffix(line.Operand(0), "-section") {
			return slices.ContainsFunc(line.Operands, func(section string) bool {
				return strings.EqualFold(section, "core") || strings.HasPrefix(strings.ToLower(section), "includeif.gitdir:")
			})
		}
		// steer's own hooks may be set through an include.
		return key == hooksPath || strings.HasPrefix(key, "includeif.gitdir:") && strings.Contains(key, ".git")
	}
	return false
}
