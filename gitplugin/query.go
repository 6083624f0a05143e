package gitplugin

import (
	"strings"

	"github.com/steer/steer/engine/shell"
)

// trackQuery answers what scripts ask of rev-parse and show-ref: the branch, the repository, and whether a ref exists.
func (v *view) trackQuery() {
	if v.line.Is("show-ref") || v.line.Has("verify", "is-inside-work-tree") {
		v.cmd.Expect(v.verifies())
	}
	if !v.line.Is("rev-parse") || !v.cmd.Captured() {
		return
	}
	if below, inside := strings.CutPrefix(v.realDir(), v.root); inside && v.line.Has("show-cdup") {
		v.answer(strings.Repeat("../", strings.Count(below, "/")))
	} else if answer := v.revParse(); answer != "" {
		v.answer(answer)
	}
}

// answer gives the line that a query prints. One that can be answered works, so the fallback in
// `$(git branch --show-current || echo main)` does not count.
func (v *view) answer(text string) {
	v.cmd.Print(text + "\n")
	// rev-parse fails on a branch that has no commit yet.
	unborn := v.line.Is("rev-parse") && isHead(v.line.Operand(0)) && v.tip("HEAD").base == ""
	if shell.Known(text) && !unborn {
		v.cmd.Expect(shell.Succeeds)
	}
}

// verifies predicts a test for a ref, so that "check out the branch if it exists, else create it" ends on that branch.
func (v *view) verifies() shell.Outcome {
	name := v.line.Operand(0)
	ref := v.fullRef(name)
	switch {
	case len(v.line.Operands) != 1:
	case ref != "" && (ref == name || v.line.Is("rev-parse") || len(v.line.Flags) == 0 || !v.line.Has("verify", "tags")):
		return shell.Succeeds
	case v.lacks(name) && (v.line.Has("verify") || strings.HasPrefix(name, "refs/")):
		return shell.Fails
	}
	return shell.Either
}

func (v *view) revParse() string {
	line := v.line
	ofHead := len(line.Operands) == 1 && isHead(line.Operand(0))
	switch {
	case ofHead && line.Has("abbrev-ref"):
		return v.branch()
	case ofHead && line.Has("symbolic-full-name"):
		return heads + v.branch()
	case line.Has("git-path") && strings.HasPrefix(line.Operand(0), "hooks"):
		return v.common + "/" + line.Operand(0)
	case len(line.Operands) > 0:
	case line.Has("show-toplevel"):
		return v.root
	case v.fresh:
	case line.Has("git-dir", "absolute-git-dir"):
		return v.tree
	case line.Has("git-common-dir"):
		return v.common
	}
	return ""
}
