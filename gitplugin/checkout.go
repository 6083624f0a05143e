package gitplugin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/steer/steer/engine/shell"
)

// moveTo checks a branch out.
func (v *view) moveTo(branch string) {
	v.cmd.Set(previousFact+v.tree, v.branch())
	v.cmd.Set(headFact+v.tree, branch)
}

// checkoutPaths returns the paths that a checkout restores, and the revision they come from.
// It returns no paths for a checkout that switches branches.
func (v *view) checkoutPaths() (source string, paths []string) {
	line := v.line
	switch first := line.Operand(0); {
	case !line.Is("checkout") || line.Has("b", "B", "orphan", "detach", "track"):
		return "", nil
	case line.Has("pathspec-from-file"):
		return first, []string{shell.Unknown}
	case line.Dashes >= 0:
		return strings.Join(line.Operands[:line.Dashes], ""), line.Operands[line.Dashes:]
	case line.Has("ours", "theirs") || v.isPath(first):
		return "", line.Operands
	}
	return line.Operand(0), line.Operands[min(1, len(line.Operands)):]
}

// isPath reports whether git takes a word that could be either for a path and not for a revision.
func (v *view) isPath(word string) bool {
	switch {
	case word == "" || word == "-" || word == "HEAD" || word[0] == '@' || v.fullRef(word) != "":
		return false
	case word == "." || word[0] == ':' || strings.ContainsAny(word, "*?["):
		return true
	case !shell.Known(word):
		return false
	}
	path := shell.Resolve(v.dir, word)
	if kind := v.cmd.Stat(path); kind == shell.Regular || kind == shell.Directory {
		return true
	}
	if v.fresh || !v.known() || strings.ContainsAny(word, "~^") {
		return false
	}
	// A file that has been deleted, or that the script rewrites, is still in the index.
	tracked, _ := v.disk.Git("-C", v.dir, "ls-files", "--", word)
	return tracked != ""
}

func (v *view) trackSwitch() {
	line := v.line
	if source, paths := v.checkoutPaths(); len(paths) > 0 || line.Has("patch") {
		v.trackRestore(source, source != "", paths)
		return
	}
	if line.Has("force", "discard-changes") {
		v.edit(discardTracked, nil)
	}
	target := line.Operand(0)
	switch flag := line.Last("b", "B", "create", "force-create", "orphan"); {
	case flag != "":
		branch, _ := line.Value(flag)
		force := flag == "B" || flag == "force-create"
		v.create(branch, target, force)
		if flag == "orphan" {
			v.setTip(heads+branch, tip{})
			v.edit(anyEdit, nil)
		}
		if force && branch != v.branch() && v.holder(branch) != "" {
			v.cmd.Expect(shell.Either) // git refuses this since 2.44
		}
		v.moveTo(branch)
		if target == "" {
			v.cmd.Inert()
		}
	case line.Has("detach"):
		v.moveTo(shell.Unknown)
		if v.lacks(target) {
			v.cmd.Expect(shell.Fails)
		}
	case line.Has("track", "no-track"):
		_, branch, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(target, "refs/"), "remotes/"), "/")
		v.create(cmp.Or(branch, shell.Unknown), target, false)
		v.moveTo(cmp.Or(branch, shell.Unknown))
	case target != "" && target != "HEAD":
		v.moveTo(v.switchTo(target))
	}
}

// switchTo returns the branch that checking a name out leads to, and says whether that can be seen to work.
func (v *view) switchTo(target string) string {
	if target == "-" {
		target = "@{-1}"
	}
	if count, ok := strings.CutPrefix(target, "@{-"); ok {
		n, _ := strconv.Atoi(strings.TrimSuffix(count, "}"))
		if target = v.previous(n); shell.Known(target) && !v.hasRef(heads+target) {
			v.cmd.Expect(shell.Fails)
			return target
		}
	}
	switch {
	case !shell.Known(target):
		return target
	case v.hasRef(heads + target):
		v.cmd.Expect(shell.Succeeds)
		if target != v.branch() && v.holder(target) != "" && !v.line.Has("ignore-other-worktrees") {
			v.cmd.Expect(shell.Fails)
		}
		return target
	case strings.Contains(target, "@{"): // which may stand for a local branch
		return shell.Unknown
	case strings.ContainsAny(target, "~^") || v.fullRef(target) != "" || v.isStored(target):
		if v.line.Is("switch") || v.lacks(target) { // switch detaches only when told to
			v.cmd.Expect(shell.Fails)
		}
		return shell.Unknown
	}
	switch remote := v.remoteWith(target); {
	case remote != "" && !v.line.Has("no-guess"):
		v.create(target, remotes+remote+"/"+target, false)
		v.setUpstream(target, remote, target)
	case !v.fetched():
		v.cmd.Expect(shell.Fails)
	case target == "FETCH_HEAD" || v.isRemote(strings.Split(target, "/")[0]):
		return shell.Unknown
	default:
		v.setTip(heads+target, tip{base: shell.Unknown})
	}
	return target
}

// remoteWith returns the remote from whose branch of this name git would make a local one, or "".
func (v *view) remoteWith(branch string) string {
	var found []string
	refs, _ := v.refs(remotes)
	for _, ref := range refs {
		if remote, name := splitUpstream(ref); name == branch {
			found = append(found, remote)
		}
	}
	if len(found) > 1 {
		preferred := v.setting("checkout.defaultRemote")
		found = slices.DeleteFunc(found, func(remote string) bool { return remote != preferred })
	}
	return strings.Join(found, "")
}

// previous returns the branch that was checked out n checkouts ago.
func (v *view) previous(n int) string {
	if branch := v.fact(previousFact + v.tree); branch != "" && n == 1 {
		return branch
	}
	if v.fresh || v.fact(previousFact+v.tree) != "" {
		return shell.Unknown
	}
	ref, err := v.disk.Git("rev-parse", "--symbolic-full-name", "@{-"+strconv.Itoa(n)+"}")
	if branch, ok := strings.CutPrefix(ref, heads); ok && err == nil {
		return branch
	}
	return shell.Unknown
}
