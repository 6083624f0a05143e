package gitplugin

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/steer/steer/engine/shell"
)

func (v *view) moveTo(branch string) {
	v.cmd.Set(previousFact+v.tree, v.branch())
	v.cmd.Set(headFact+v.tree, branch)
}

// create makes a branch at a start point, and says whether that can be seen to work.
func (v *view) create(branch, start string, force bool) {
	switch {
	case !shell.Known(branch) || !shell.Known(start):
	case !force && v.hasRef(heads+branch):
		v.cmd.Expect(shell.Fails)
		return
	case start == "":
		v.cmd.Expect(shell.Succeeds)
	}
	v.setTip(heads+branch, v.tip(start))
	if remote, name, ok := strings.Cut(start, "/"); ok && !v.line.Has("no-track") && v.hasRef(remotes+start) {
		v.setUpstream(branch, remote, name)
	}
}

// checkoutPaths returns the paths that a checkout restores, and the revision they come from.
// It returns no paths for a checkout that switches branches.
func (v *view) checkoutPaths() (source string, paths []string) {
	line := v.line
	switch first := line.Operand(0); {
	case !line.Is("checkout") || line.Has("b", "B", "orphan", "detach", "track"):
		return "", nil
	case line.Dashes >= 0:
		return strings.Join(line.Operands[:line.Dashes], ""), line.Operands[line.Dashes:]
	case first == "" || first == "-" || strings.HasPrefix(first, "@") || v.hasRef(heads+first):
	case first == "." || v.cmd.IsGlob(first) || strings.HasPrefix(first, ":"):
		return "", line.Operands
	default:
		kind := v.cmd.Stat(shell.Resolve(v.dir, first))
		if (kind == shell.Regular || kind == shell.Directory) && !v.hasRef(tags+first) && v.remoteWith(first) == "" {
			return "", line.Operands
		}
	}
	return line.Operand(0), line.Operands[min(1, len(line.Operands)):]
}

func (v *view) trackSwitch() {
	line := v.line
	if _, paths := v.checkoutPaths(); len(paths) > 0 || line.Has("patch", "pathspec-from-file") {
		v.edit(anyEdit, nil)
		return
	}
	if line.Has("force", "discard-changes") {
		v.edit(discardTracked, nil)
	}
	target := line.Operand(0)
	switch flag := line.Last("b", "B", "create", "force-create", "orphan"); {
	case flag != "":
		branch, _ := line.Value(flag)
		v.create(branch, target, flag == "B" || flag == "force-create")
		v.moveTo(branch)
		if target == "" {
			v.cmd.Inert()
		}
	case line.Has("detach"):
		v.moveTo(shell.Unknown)
	case line.Has("track"):
		start := strings.TrimPrefix(strings.TrimPrefix(target, "refs/"), "remotes/")
		_, branch, _ := strings.Cut(start, "/")
		v.create(cmp.Or(branch, shell.Unknown), start, false)
		v.moveTo(cmp.Or(branch, shell.Unknown))
	case target != "" && target != "HEAD":
		v.switchTo(target)
	}
}

func (v *view) switchTo(target string) {
	if target == "-" {
		target = "@{-1}"
	}
	if count, ok := strings.CutPrefix(target, "@{-"); ok {
		n, _ := strconv.Atoi(strings.TrimSuffix(count, "}"))
		v.moveTo(v.previous(n))
		return
	}
	switch {
	case !shell.Known(target):
	case v.hasRef(heads + target):
		if v.cmd.Expect(shell.Succeeds); v.checkedOutElsewhere(target) && !v.line.Has("ignore-other-worktrees") {
			v.cmd.Expect(shell.Fails)
		}
	case v.hasRef(tags+target) || v.hasRef(remotes+target) || v.disk != nil && v.disk.HasCommit(target):
		target = shell.Unknown
	default:
		switch remote := v.remoteWith(target); {
		case remote != "":
			v.create(target, remote+"/"+target, false)
		case v.fact(syncedFact+v.common+":fetch") == "":
			v.cmd.Expect(shell.Fails)
		case strings.HasPrefix(target, "origin/") || target == "FETCH_HEAD":
			target = shell.Unknown
		default:
			v.setTip(heads+target, tip{base: shell.Unknown})
		}
	}
	v.moveTo(target)
}

// checkedOutElsewhere reports whether another work tree has the branch, which makes git refuse to check it out.
func (v *view) checkedOutElsewhere(branch string) bool {
	if v.disk == nil || branch == v.branch() {
		return false
	}
	linked, _ := filepath.Glob(filepath.Join(v.common, "worktrees", "*")) // a name that is no pattern finds nothing
	return len(linked) > 0 && slices.ContainsFunc(append(linked, v.common), func(gitDir string) bool {
		other := v.open(gitDir, gitDir, "")
		if other == nil || gitDir == v.tree || v.fact(headFact+gitDir) != "" || v.fact(syncedFact+v.common+":worktree") != "" {
			return false
		}
		there, _ := other.Branch()
		return there == branch && (gitDir != v.common || filepath.Base(gitDir) == ".git")
	})
}

// remoteWith returns a remote that has a branch of this name, from which git would make a local one.
func (v *view) remoteWith(branch string) string {
	if v.hasRef(remotes + "origin/" + branch) {
		return "origin"
	}
	refs, _ := v.refs(remotes)
	for _, ref := range refs {
		if remote, name, _ := strings.Cut(ref[len(remotes):], "/"); name == branch {
			return remote
		}
	}
	return ""
}

func (v *view) trackBranch() {
	line := v.line
	switch upstream, setsUpstream := line.Value("set-upstream-to"); {
	case line.Has("show-current"):
		v.cmd.Print(v.branch() + "\n")
	case setsUpstream:
		remote, name, _ := strings.Cut(upstream, "/")
		if v.hasRef(heads + upstream) {
			remote, name = ".", upstream
		}
		v.setUpstream(cmp.Or(line.Operand(0), v.branch()), remote, name)
	case line.Has("unset-upstream"):
		v.set("branch."+cmp.Or(line.Operand(0), v.branch())+".merge", "-")
	case len(line.Operands) == 0 || line.Has("list", "remotes", "all", "contains", "merged", "no-merged", "points-at", "edit-description"):
	case line.Has("delete", "D"):
		for _, branch := range line.Operands {
			if branch != v.branch() {
				v.cmd.Set(v.refFact(heads+branch), deleted)
			}
		}
	case line.Has("move", "M", "copy", "C"):
		from, to := v.branch(), line.Operands[len(line.Operands)-1]
		if len(line.Operands) > 1 {
			from = line.Operands[0]
		}
		if v.create(to, heads+from, line.Has("M", "C", "force") || from == to); line.Has("copy", "C") || from == to {
			return
		}
		if v.cmd.Set(v.refFact(heads+from), deleted); from == v.branch() {
			v.cmd.Set(headFact+v.tree, to)
		} else if !shell.Known(from) {
			v.cmd.Set(headFact+v.tree, shell.Unknown)
		}
	default:
		v.create(line.Operand(0), line.Operand(1), line.Has("force"))
	}
}

func (v *view) trackSymbolicRef() {
	switch line := v.line; {
	case line.Operand(0) != "HEAD":
	case len(line.Operands) > 1:
		v.moveTo(strings.TrimPrefix(line.Operand(1), heads))
	case line.Has("short"):
		v.cmd.Print(v.branch() + "\n")
	default:
		v.cmd.Print(heads + v.branch() + "\n")
	}
}

func (v *view) trackWorktree() {
	line := v.line
	if !line.Is("worktree", "add") {
		if line.Operand(0) != "list" {
			v.cmd.Set(syncedFact+v.common+":worktree", "1")
		}
		return
	}
	root, start := shell.Resolve(v.dir, line.Operand(0)), line.Operand(1)
	branch, named := line.Value(line.Last("b", "B"))
	switch {
	case named:
		v.create(branch, start, line.Has("B"))
	case line.Has("detach"):
		branch = shell.Unknown
	case start == "":
		if branch = filepath.Base(root); !v.hasRef(heads + branch) {
			v.create(branch, "", false)
		}
	case v.hasRef(heads+start) || !v.hasRef(tags+start) && v.remoteWith(start) != "":
		branch = start
	default:
		branch = shell.Unknown
	}
	if v.disk != nil {
		v.cmd.Set(treeFact+root, v.common)
	} else {
		v.cmd.Set(treeFact+root, "new")
	}
	v.cmd.Set(headFact+root, branch)
}
