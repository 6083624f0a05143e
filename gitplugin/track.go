package gitplugin

import (
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
)

// track follows a git command's effect on branches, history, config and the index.
func track(exec *engine.Action) {
	if name, dashed := strings.CutPrefix(exec.Program(), "git-"); dashed && grammar.Find(name) != nil {
		exec.Command.Run(shell.Nested{Args: append([]string{"git", name}, exec.Command.Args[1:]...), Tail: true})
	}
	if exec.Program() != "git" {
		return
	}
	cmd, line := exec.Command, exec.Line()
	sub := subcommand(line)
	if sub == "merge-base" || isReadOnly(sub) && (slices.Contains(line.Operands, "--quiet") || slices.Contains(line.Operands, "--exit-code")) {
		cmd.Expect(shell.Either)
	}
	if sub == "" || isReadOnly(sub) {
		cmd.Inert()
		return
	}
	if isUntracked(sub) {
		return
	}
	v := viewOf(exec)
	switch {
	case sub == "subtree":
		v.runSubtree()
	case len(line.Sub) == 0:
		v.runAlias(sub)
	case sub == "init" || sub == "clone":
		v.trackNewRepository()
	case sub == "config":
		v.trackConfig()
	case v.runNested():
	case v.known():
		v.trackKnown(sub)
	case sub == "rev-parse" || sub == "show-ref":
		cmd.Expect(shell.Either)
	}
}

func (v *view) trackKnown(sub string) {
	line := v.line
	switch sub {
	case "checkout", "switch":
		v.trackSwitch()
		return
	case "worktree":
		v.trackWorktree()
		return
	case "merge", "pull", "cherry-pick", "revert", "am", "rebase":
		v.trackMerge()
		return
	case "stash":
		v.trackStash()
	case "branch":
		v.trackBranch()
	case "tag":
		v.trackTag()
	case "symbolic-ref":
		v.trackSymbolicRef()
	case "update-ref":
		if ref := line.Operand(0); line.Has("d") {
			v.cmd.Set(v.refFact(ref), deleted)
		} else if strings.HasPrefix(ref, "refs/") {
			v.setTip(ref, v.tip(line.Operand(1)))
		}
	case "rev-parse", "show-ref":
		v.trackQuery()
	case "commit":
		if commits(line) {
			v.trackCommit()
		}
	case "push":
		v.trackPush()
	case "fetch":
		v.cmd.Set(fetchedFact+v.common, "1")
	case "remote":
		v.trackRemote()
	default:
		v.trackIndex(sub)
	}
	v.cmd.Inert()
}

func (v *view) trackTag() {
	switch line := v.line; {
	case line.Has("delete"):
		for _, name := range line.Operands {
			v.cmd.Set(v.refFact(tags+name), deleted)
		}
	case len(line.Operands) > 0 && !line.Has("list", "verify", "n", "contains", "merged", "points-at"):
		v.setTip(tags+line.Operand(0), v.tip(line.Operand(1)))
	}
}

func (v *view) trackConfig() {
	v.cmd.Inert()
	key, value := configChange(v.line)
	if key == "" || v.line.Has("file") {
		return
	}
	var values []string
	if v.line.Has("add", "append") {
		values = slices.Clip(v.settings(key))
	}
	if value != deleted {
		values = append(values, value[1:])
	}
	if v.line.Has("global", "system") {
		v.common = ""
	} else if !v.known() {
		return
	}
	v.set(key, values...)
}

func (v *view) trackRemote() {
	line := v.line
	key := "remote." + line.Operand(0) + "."
	switch {
	case line.Is("remote", "add"):
		v.set(key+"url", line.Operand(1))
		if mode, mirror := line.Value("mirror"); mirror && mode != "fetch" {
			v.set(key+"mirror", "true")
		}
	case line.Is("remote", "set-url") && len(line.Flags) == 0:
		v.set(key+"url", line.Operand(1))
	case line.Is("remote", "rename"):
		v.set("remote."+line.Operand(1)+".url", v.settings(key+"url")...)
		fallthrough
	case line.Is("remote", "remove"):
		v.set(key + "url")
	}
	if line.Has("fetch") || line.Is("remote", "update") || line.Is("remote", "rename") {
		v.cmd.Set(fetchedFact+v.common, "1")
	}
}

func (v *view) trackMerge() {
	line := v.line
	unfinished := line.Has("no-commit", "squash", "abort", "continue", "skip")
	if unfinished {
		v.edit(anyEdit, nil)
	}
	branch := line.Operand(1)
	if line.Has("root") {
		branch = line.Operand(0)
	}
	switch {
	case line.Is("pull"):
		v.cmd.Set(fetchedFact+v.common, "1")
	case line.Is("merge") && !unfinished:
		for _, rev := range line.Operands {
			v.cmd.Set(v.mergedFact(v.tip(rev)), "1")
		}
	case line.Is("rebase") && branch != "" && branch != "HEAD": // it is checked out first
		if !v.hasRef(heads + branch) {
			v.cmd.Set(headFact+v.tree, shell.Unknown)
			return
		}
		t := v.tip(heads + branch)
		t.inexact = true
		v.setTip(heads+branch, t)
		v.cmd.Set(headFact+v.tree, branch)
		return
	}
	v.advance(func(t *tip) { t.inexact = true })
}
