// Package wired tells from an agent's settings whether steer is called. The installer and the rule that guards
// those settings share it, so that they agree. It reads no file.
package wired

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// In reports whether the text of an agent's settings or plugin calls steer's hook.
func In(text string) bool {
	return strings.Contains(text, "/steer' agent-hook ") || strings.Contains(text, `(steer, ["agent-hook"`)
}

// Simple reports whether a value of CLAUDE_CODE_SIMPLE, bare or in quotes, may make Claude Code skip its hooks.
func Simple(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off", "null"}, strings.ToLower(strings.Trim(value, `" `)))
}

// Excluding returns the entry of pi's list of extensions that leaves out the one at path, or "".
// "!GLOB" leaves some out, "+PATH" puts one back, and "-PATH" has the last word.
func Excluding(entries []string, path string) string {
	own := "extensions/" + filepath.Base(path)
	names := func(entry, sign string) bool {
		return slices.Contains([]string{sign + own, sign + "./" + own, sign + path}, entry)
	}
	putBack := slices.ContainsFunc(entries, func(entry string) bool { return names(entry, "+") })
	for _, entry := range entries {
		glob, leavesOut := strings.CutPrefix(entry, "!")
		matches := func(name string) bool { return doublestar.MatchUnvalidated(glob, name) }
		if names(entry, "-") || leavesOut && !putBack && slices.ContainsFunc([]string{own, filepath.Base(path), path}, matches) {
			return entry
		}
	}
	return ""
}
