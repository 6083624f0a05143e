package gitplugin

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/repo"
)

// What a script has done to repositories is kept in facts under these prefixes.
const (
	treeFact     = "git.tree:"     // + root of a work tree that the script made: its repository's common
	headFact     = "git.head:"     // + tree: the branch
	previousFact = "git.previous:" // + tree: the branch before that
	editsFact    = "git.edits:"    // + tree: see edit
	refFact      = "git.ref:"      // + common + ":" + ref: see tip
	configFact   = "git.config:"   // + common + ":" + key: "=" and the values, or deleted
	fetchedFact  = "git.fetched:"  // + common: there may be refs that are not on disk
	prunedFact   = "git.pruned:"   // + common: work trees on disk may be gone
	mergedFact   = "git.merged:"   // + common + ":" + tip: it has been merged into a branch
	stashFact    = "git.stash:"    // + common: the entry that was last applied, or Unknown
)

// view is a repository as it will be when an action happens: the disk, plus what the script has done by then.
type view struct {
	action *engine.Action
	cmd    *shell.Command // nil at the git layer
	line   *argv.Line     // empty unless the command is git
	dir    string         // where git runs

	root   string     // of the work tree
	tree   string     // identifies the work tree in facts; "" if the repository is unknown
	common string     // identifies the repository in facts
	disk   *repo.Repo // nil if the script makes the repository
	fresh  bool       // the script makes the work tree, so disk has only its refs and config
}

func viewOf(a *engine.Action) *view {
	v := &view{action: a, cmd: a.Command, line: &argv.Line{}, dir: a.Dir}
	gitDir, workTree := a.Check.Getenv("GIT_DIR"), a.Check.Getenv("GIT_WORK_TREE")
	if v.cmd != nil {
		v.dir, gitDir, workTree = v.cmd.Dir, v.cmd.Getenv("GIT_DIR"), v.cmd.Getenv("GIT_WORK_TREE")
	}
	if a.Program() == "git" {
		v.line = a.Line()
		for _, flag := range globalFlags(v.line).Flags {
			switch flag.Name() {
			case "C":
				v.dir = v.physical(flag.Value)
			case "git-dir":
				gitDir = flag.Value
			case "work-tree":
				workTree = flag.Value
			}
		}
	}
	if v.dir != "" && shell.Known(v.dir+gitDir+workTree) {
		v.find(gitDir, workTree)
	}
	return v
}

// physical resolves a path as a program does, where ".." leaves the real directory and not a link to it.
func (v *view) physical(path string) string {
	if strings.Contains(path, "..") {
		whole := path
		if !filepath.IsAbs(path) {
			whole = v.dir + "/" + path
		}
		if resolved, err := filepath.EvalSymlinks(whole); err == nil && filepath.IsAbs(resolved) {
			return resolved
		}
		return shell.Resolve(v.realDir(), path)
	}
	return shell.Resolve(v.dir, path)
}

// realDir is dir with its links resolved, if it exists yet.
func (v *view) realDir() string {
	resolved, _ := filepath.EvalSymlinks(v.dir)
	return cmp.Or(resolved, v.dir)
}

func (v *view) find(gitDir, workTree string) {
	existing := v.dir
	if v.cmd != nil && gitDir == "" {
		for ; ; existing = filepath.Dir(existing) {
			if made := v.cmd.Fact(treeFact + existing); made != "" {
				v.made(existing, made)
				return
			}
			if _, err := os.Stat(existing); err == nil {
				break
			}
		}
	}
	found := v.open(existing, gitDir, workTree)
	if v.cmd != nil && gitDir == "" {
		for dir := existing; len(dir) > 1 && (found == nil || len(dir) > len(found.WorkTree)); dir = filepath.Dir(dir) {
			if made := v.cmd.Fact(treeFact + dir); made != "" {
				v.made(dir, made)
				return
			}
		}
		// A directory that mkdir did not make may hold any repository.
		if existing != v.dir && v.cmd.Stat(v.dir) != shell.Directory {
			return
		}
	}
	if found != nil {
		v.disk, v.root, v.tree, v.common = found, found.WorkTree, found.GitDir, found.CommonDir
	}
}

func (v *view) made(root, common string) {
	if !shell.Known(common) {
		return
	}
	v.root, v.tree, v.common, v.fresh = root, root, common, true
	if common != root {
		v.disk = v.open(common, common, "")
	}
}

// open returns one Repo for each work tree in a check, so that git is asked each question once.
func (v *view) open(dir, gitDir, workTree string) *repo.Repo {
	check := v.action.Check
	return engine.Memo(check, "git.find\x00"+dir+"\x00"+gitDir+"\x00"+workTree, func() *repo.Repo {
		found, err := repo.Find(dir, gitDir, workTree)
		if err != nil {
			return nil
		}
		return v.shared(found)
	})
}

func (v *view) shared(r *repo.Repo) *repo.Repo {
	check := v.action.Check
	return engine.Memo(check, "git.repo\x00"+r.GitDir+"\x00"+r.WorkTree, func() *repo.Repo {
		r.OnHang = func() {
			check.Warn("", repo.ErrHung.Error()+", so what only git could tell was taken as unknown. See whether `git status` works here.")
		}
		return r
	})
}

func (v *view) fetched() bool { return v.fact(fetchedFact+v.common) != "" }

func (v *view) known() bool { return v.tree != "" }

func (v *view) fact(key string) string {
	if v.cmd == nil {
		return ""
	}
	return v.cmd.Fact(key)
}

// branch is Unknown for a detached HEAD at the agent layer, and "" at the git layer.
func (v *view) branch() string {
	if !v.known() {
		return shell.Unknown
	}
	if branch := v.fact(headFact + v.tree); branch != "" || v.fresh {
		return cmp.Or(branch, shell.Unknown)
	}
	return engine.Memo(v.action.Check, "git.branch\x00"+v.tree, func() string {
		branch, err := v.disk.Branch()
		if err != nil || branch == "" && v.action.Check.Layer == engine.AgentLayer {
			return shell.Unknown
		}
		return branch
	})
}

// Origin returns the URL of the remote called origin, in the repository that an action happens in.
// It is shell.Unknown if there is no such remote, or if the repository is not known.
func Origin(a *engine.Action) string {
	v := viewOf(a)
	if !v.known() {
		return shell.Unknown
	}
	first := cmp.Or(v.settings("remote.origin.url")...) // the one that git fetches from
	return cmp.Or(first, shell.Unknown)
}

// Repo returns the repository on disk that an action happens in. It returns nil if that is unknown,
// or if the script makes the repository or the work tree.
func Repo(a *engine.Action) *repo.Repo {
	if v := viewOf(a); !v.fresh {
		return v.disk
	}
	return nil
}
