package gitplugin

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
)

// track follows a git command's effect on branches, history, config and the index.
func track(exec *engine.Action) {
	if exec.Program() != "git" {
		return
	}
	cmd, line := exec.Command, exec.Line()
	sub := subcommand(line)
	if line.Has("exit-code") || sub == "diff" && strings.Contains(cmd.String(), " --quiet") || sub == "merge-base" || sub == "show-ref" {
		cmd.Expect(shell.Either)
	}
	if sub == "" || isReadOnly(sub) {
		cmd.Inert()
		return
	}
	v := viewOf(exec)
	switch {
	case len(line.Sub) == 0:
		v.runAlias(sub)
	case sub == "init" || sub == "clone":
		v.trackNewRepository()
	case sub == "config":
		v.trackConfig()
	case v.runNested():
	case v.known():
		v.trackKnown(sub)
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
		if name := line.Operand(0); name != "" && !line.Has("list", "verify", "delete") {
			v.setTip(tags+name, v.tip(line.Operand(1)))
		}
	case "symbolic-ref":
		v.trackSymbolicRef()
	case "update-ref":
		if ref := line.Operand(0); strings.HasPrefix(ref, "refs/") && !line.Has("d") {
			v.setTip(ref, v.tip(line.Operand(1)))
		}
	case "rev-parse":
		v.printRevParse()
	case "commit":
		if commits(line) {
			v.trackCommit()
		}
	case "push":
		v.trackPush()
	case "fetch":
		v.cmd.Set(syncedFact+v.common+":fetch", "1")
	case "remote":
		v.trackRemote()
	default:
		v.trackIndex(sub)
	}
	v.cmd.Inert()
}

func (v *view) trackConfig() {
	if key, value := configChange(v.line); key != "" && !v.line.Has("file") {
		if v.line.Has("global", "system") {
			v.common = ""
		}
		v.set(key, value)
	}
	v.cmd.Inert()
}

func (v *view) trackRemote() {
	switch operands := v.line.Operands; v.line.Operand(0) {
	case "add", "set-url":
		if len(operands) > 2 && !v.line.Has("push", "add", "delete") {
			v.set("remote."+operands[1]+".url", "="+operands[2])
		}
	case "remove", "rm", "rename":
		v.set("remote."+v.line.Operand(1)+".url", "-")
	case "update":
		v.cmd.Set(syncedFact+v.common+":fetch", "1")
	}
}

func (v *view) trackMerge() {
	line := v.line
	if line.Is("pull") {
		v.cmd.Set(syncedFact+v.common+":fetch", "1")
	}
	if line.Has("no-commit", "squash", "abort", "continue", "skip") {
		v.edit(anyEdit, nil)
	}
	// `git rebase UPSTREAM BRANCH` checks the branch out first.
	if branch := line.Operand(1 - int(engine.TruthOf(line.Has("root")))); line.Is("rebase") && branch != "" && branch != "HEAD" {
		if !v.hasRef(heads + branch) {
			branch = shell.Unknown
		}
		v.moveTo(branch)
		return
	}
	v.advance(func(t *tip) { t.inexact = true })
}

func (v *view) trackNewRepository() {
	line := v.line
	branch, given := line.Value("b")
	dir := line.Operand(0)
	if line.Is("clone") {
		name := path.Base(strings.TrimSuffix(strings.TrimRight(dir, "/"), "/.git"))
		dir = cmp.Or(line.Operand(1), strings.TrimSuffix(name[strings.LastIndexByte(name, ':')+1:], ".git"))
	}
	root := shell.Resolve(v.dir, dir)
	if !shell.Known(root) || line.Is("init") && v.cmd.Stat(filepath.Join(root, ".git")) == shell.Directory {
		return
	}
	if !given && line.Is("init") {
		branch = cmp.Or(v.setting("init.defaultBranch"), "master")
	}
	v.cmd.Set(treeFact+root, "new")
	v.cmd.Set(headFact+root, cmp.Or(branch, shell.Unknown))
	if line.Is("clone") {
		v.common = root
		v.set("remote.origin.url", "="+line.Operand(0))
		v.cmd.Set(syncedFact+root+":fetch", "1")
	}
}

// printRevParse answers the queries that scripts use to find the branch and the repository.
func (v *view) printRevParse() {
	line := v.line
	if line.Has("verify", "is-inside-work-tree") {
		v.cmd.Expect(shell.Either)
	}
	if !v.cmd.Captured() {
		return
	}
	var answer string
	switch {
	case line.Has("abbrev-ref") && len(line.Operands) == 1 && (line.Operand(0) == "HEAD" || line.Operand(0) == "@"):
		answer = v.branch()
	case line.Has("git-path") && strings.HasPrefix(line.Operand(0), "hooks"):
		answer = v.common + "/" + line.Operand(0)
	case len(line.Operands) > 0:
	case line.Has("show-toplevel"):
		answer = v.root
	case v.fresh:
	case line.Has("git-dir", "absolute-git-dir"):
		answer = v.tree
	case line.Has("git-common-dir"):
		answer = v.common
	}
	if answer != "" {
		v.cmd.Print(answer + "\n")
	}
}
