package gitplugin

import (
	"cmp"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/steer/steer/engine/shell"
)

// create makes a branch at a start point, and says whether that can be seen to work.
func (v *view) create(branch, start string, force bool) {
	switch {
	case v.refuses(branch, force) || v.lacks(start):
		v.cmd.Expect(shell.Fails)
	case shell.Known(branch) && start == "":
		v.cmd.Expect(shell.Succeeds)
	}
	v.setTip(heads+branch, v.tip(start))
	v.trackStart(branch, start)
}

// refuses reports whether git will not give a branch this name: it is malformed or taken, or it clashes
// with another as fix does with fix/cart.
func (v *view) refuses(branch string, force bool) bool {
	switch {
	case !shell.Known(branch):
		return false
	case v.hasRef(heads + branch):
		return !force
	case branch == "HEAD" || plumbing.NewBranchReferenceName(branch).Validate() != nil:
		return true
	}
	for i, char := range branch {
		if char == '/' && v.hasRef(heads+branch[:i]) {
			return true
		}
	}
	below, _ := v.refs(heads + branch + "/")
	return len(below) > 0
}

// trackStart gives a new branch the upstream that its start point implies.
func (v *view) trackStart(branch, start string) {
	mode, asked := v.line.Value("track")
	switch {
	case v.line.Has("no-track") || start == "" && !asked:
		return
	case asked:
		mode = cmp.Or(mode, "direct")
	default:
		mode = strings.ToLower(v.setting("branch.autoSetupMerge"))
	}
	ref := v.fullRef(cmp.Or(start, heads+v.branch()))
	remote, name := splitUpstream(ref)
	switch {
	case mode == "inherit" && remote == ".":
		v.copyUpstream(name, branch)
	case mode == "direct" || mode == "always", remote != "." && (mode == "" || isTrue(mode) || mode == "simple" && name == branch):
		if remote != "" {
			v.setUpstream(branch, remote, name)
		}
	}
}

// splitUpstream returns the remote and branch that a full ref stands for. The remote of a local branch is ".".
func splitUpstream(ref string) (remote, branch string) {
	if tracking, ok := strings.CutPrefix(ref, remotes); ok {
		remote, branch, _ = strings.Cut(tracking, "/")
	} else if local, ok := strings.CutPrefix(ref, heads); ok {
		remote, branch = ".", local
	}
	return remote, branch
}

func (v *view) trackBranch() {
	line := v.line
	switch upstream, setsUpstream := line.Value("set-upstream-to"); {
	case line.Has("show-current"):
		v.answer(v.branch())
	case setsUpstream:
		if v.lacks(upstream) {
			v.cmd.Expect(shell.Fails)
		}
		remote, name := splitUpstream(cmp.Or(v.fullRef(upstream), remotes+upstream))
		v.setUpstream(cmp.Or(line.Operand(0), v.branch()), remote, name)
	case line.Has("unset-upstream"):
		v.unsetUpstream(cmp.Or(line.Operand(0), v.branch()))
	case len(line.Operands) == 0 || line.Has("list", "remotes", "all", "contains", "no-contains", "merged", "no-merged", "points-at", "edit-description"):
	case line.Has("delete", "D"):
		for _, branch := range line.Operands {
			if v.holder(branch) == "" {
				v.remove(branch)
			}
		}
	case line.Has("move", "M", "copy", "C"):
		v.trackRename()
	default:
		branch := line.Operand(0)
		v.create(branch, line.Operand(1), line.Has("force") && v.holder(branch) == "")
	}
}

func (v *view) remove(branch string) {
	v.cmd.Set(v.refFact(heads+branch), deleted)
	v.unsetUpstream(branch)
}

func (v *view) trackRename() {
	line := v.line
	from, to := v.branch(), line.Operands[len(line.Operands)-1]
	if len(line.Operands) > 1 {
		from = line.Operands[0]
	}
	if from == to {
		return
	}
	moves := line.Has("move", "M")
	missing := shell.Known(from) && from != v.branch() && !v.hasRef(heads+from)
	makesRoom := moves && (strings.HasPrefix(to, from+"/") || strings.HasPrefix(from, to+"/"))
	if missing || !makesRoom && v.refuses(to, line.Has("M", "C", "force") && v.holder(to) == "") {
		v.cmd.Expect(shell.Fails)
	}
	v.setTip(heads+to, v.tip(heads+from))
	v.copyUpstream(from, to)
	if !moves {
		return
	}
	v.remove(from)
	switch tree := v.holder(from); {
	case from == v.branch():
		v.cmd.Set(headFact+v.tree, to)
	case !shell.Known(from):
		v.cmd.Set(headFact+v.tree, shell.Unknown)
	case tree != "":
		v.cmd.Set(headFact+tree, to)
	}
}

func (v *view) trackSymbolicRef() {
	switch line := v.line; {
	case line.Operand(0) != "HEAD":
	case len(line.Operands) > 1:
		v.cmd.Set(headFact+v.tree, strings.TrimPrefix(line.Operand(1), heads))
	case line.Has("short"):
		v.answer(v.branch())
	default:
		v.answer(heads + v.branch())
	}
}
