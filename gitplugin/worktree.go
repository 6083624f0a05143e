package gitplugin

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine/shell"
)

// holder returns the work tree that has a branch checked out, or "". Git gives a branch to only one.
func (v *view) holder(branch string) string {
	if !shell.Known(branch) {
		return ""
	}
	if branch == v.branch() {
		return v.tree
	}
	if v.fact(prunedFact+v.common) != "" {
		return ""
	}
	for root, common := range v.cmd.Facts(treeFact) {
		if common == v.common && v.fact(headFact+root) == branch {
			return root
		}
	}
	for _, gitDir := range v.storedTrees() {
		there := v.fact(headFact + gitDir)
		if other := v.open(gitDir, gitDir, ""); there == "" && other != nil && gitDir != v.tree {
			there, _ = other.Branch() // a work tree that cannot be read holds nothing
		}
		if there == branch {
			return gitDir
		}
	}
	return ""
}

// storedTrees returns the git directory of each work tree on disk.
func (v *view) storedTrees() []string {
	if v.disk == nil {
		return nil
	}
	var gitDirs []string
	linked, _ := os.ReadDir(filepath.Join(v.common, "worktrees")) // most repositories have none
	for _, entry := range linked {
		gitDirs = append(gitDirs, filepath.Join(v.common, "worktrees", entry.Name()))
	}
	if v.tree != v.common && !v.enabled("core.bare") {
		gitDirs = append(gitDirs, v.common)
	}
	return gitDirs
}

func (v *view) trackWorktree() {
	line := v.line
	if !line.Is("worktree", "add") {
		if slices.Contains([]string{"remove", "prune"}, line.Operand(0)) {
			v.cmd.Set(prunedFact+v.common, "1")
		}
		return
	}
	root, start := v.physical(line.Operand(0)), line.Operand(1)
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
	default:
		branch = v.switchTo(start)
	}
	if !shell.Known(root) {
		return
	}
	if v.holder(branch) != "" && !line.Has("force") {
		v.cmd.Expect(shell.Fails)
	} else if !named && v.hasRef(heads+branch) {
		v.cmd.Expect(shell.Presumed)
	}
	v.cmd.Set(treeFact+root, v.common)
	v.cmd.Set(headFact+root, branch)
}

// trackNewRepository follows init and clone.
func (v *view) trackNewRepository() {
	line := v.line
	branch, given := line.Value("b")
	dir := line.Operand(0)
	if line.Is("clone") {
		name := path.Base(strings.TrimSuffix(strings.TrimRight(dir, "/"), "/.git"))
		dir = cmp.Or(line.Operand(1), strings.TrimSuffix(name[strings.LastIndexByte(name, ':')+1:], ".git"))
	}
	root := shell.Resolve(v.dir, dir)
	kind := v.cmd.Stat(filepath.Join(root, ".git"))
	if !shell.Known(root) || kind == shell.Directory || kind == shell.Regular {
		return
	}
	if !given && line.Is("init") {
		branch = cmp.Or(v.setting("init.defaultBranch"), "master")
	}
	v.cmd.Set(treeFact+root, root)
	v.cmd.Set(headFact+root, cmp.Or(branch, shell.Unknown))
	if line.Is("clone") {
		v.common = root
		remote, _ := line.Value("origin")
		v.set("remote."+cmp.Or(remote, "origin")+".url", line.Operand(0))
		v.setTip(heads+cmp.Or(branch, shell.Unknown), tip{base: shell.Unknown})
		v.cmd.Set(fetchedFact+root, "1")
	}
}
