package gitplugin

import (
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
)

// losesWork reports whether a git command would destroy changes or commits that exist nowhere else.
func losesWork(a *engine.Action) engine.Truth {
	if a.Program() != "git" || subcommand(a.Line()) == "" || a.Line().Has("dry-run", "patch", "interactive") {
		return engine.False
	}
	v, line := viewOf(a), a.Line()
	switch {
	case line.Is("restore") && (line.Has("worktree") || !line.Has("staged")):
		return v.overwrites(line.Operands, line.Has("staged"))
	case line.Is("checkout") || line.Is("switch"):
		if source, paths := v.checkoutPaths(); len(paths) > 0 {
			return v.overwrites(paths, source != "")
		}
		if line.Has("force", "discard-changes") {
			return v.overwrites(nil, true)
		}
	case hardReset(a) == engine.True:
		return v.overwrites(nil, true)
	case line.Is("clean"):
		return v.cleans()
	case line.Is("stash", "drop") || line.Is("stash", "clear"):
		return v.dropsStash()
	case line.Is("branch") && (line.Has("D") || line.Has("delete") && line.Has("force")) && !line.Has("remotes"):
		return v.orphans(line.Operands)
	}
	return engine.False
}

// overwrites reports whether resetting paths loses edits in the work tree or, with index, staged ones too.
func (v *view) overwrites(paths []string, index bool) engine.Truth {
	changes, err := v.status()
	if err != nil {
		return engine.Unknown
	}
	specs := v.pathspecs(paths)
	if slices.ContainsFunc(changes, func(c change) bool {
		// A directory is a submodule, whose files git leaves alone unless told otherwise.
		return (c.unstaged && !c.missing || c.staged && index) && !c.recoverable && selected(specs, c.path) &&
			(v.cmd.Stat(c.path) != shell.Directory || v.line.Has("recurse-submodules") || v.enabled("submodule.recurse"))
	}) {
		return engine.True
	}
	if len(specs) == 0 && v.written(v.root) || slices.ContainsFunc(specs, v.written) {
		return engine.Unknown
	}
	return engine.False
}

func (v *view) cleans() engine.Truth {
	line := v.line
	if !line.Has("force") && !strings.EqualFold(v.setting("clean.requireForce"), "false") {
		return engine.False
	}
	changes, err := v.status()
	specs := v.pathspecs(v.cleanedPaths())
	if err != nil || slices.ContainsFunc(specs, v.written) || !shell.Known(strings.Join(line.Operands, "")) {
		return engine.Unknown
	}
	changes = slices.DeleteFunc(changes, func(c change) bool { return !c.untracked || !selected(specs, c.path) })
	if !line.Has("x", "X") && len(changes) == 0 {
		return engine.False
	}
	if !line.Has("X") && slices.ContainsFunc(changes, func(c change) bool { return c.added }) {
		return engine.True // the script has unstaged it, so git cannot be asked
	}
	args := []string{"-C", v.dir, "clean", "--dry-run"}
	for _, flag := range line.Flags {
		if flag.Is("exclude") {
			args = append(args, "--exclude="+flag.Value)
		} else if slices.ContainsFunc([]string{"d", "x", "X", "f"}, flag.Is) {
			args = append(args, "-"+flag.Names[:1])
		}
	}
	return printsAnything(v.disk.Git(slices.Concat(args, []string{"--"}, line.Operands)...))
}

func printsAnything(out string, err error) engine.Truth {
	if err != nil {
		return engine.Unknown
	}
	return engine.TruthOf(out != "")
}

func (v *view) dropsStash() engine.Truth {
	entry := v.stashEntry()
	switch applied := v.fact(stashFact + v.common); {
	case applied == entry && shell.Known(entry) && v.line.Is("stash", "drop"):
		return engine.False
	case applied != "" || v.disk == nil || !shell.Known(entry):
		return engine.Unknown
	case !v.hasRef("refs/stash"):
		return engine.False
	case v.line.Is("stash", "clear"):
		return engine.True
	}
	if !v.disk.HasCommit(entry) {
		return engine.TruthOf(v.disk.Hung())
	}
	// An entry whose files are the same in the work tree has been applied. A third parent holds untracked files.
	files, err := v.disk.Git("diff", "--name-only", "-z", "--end-of-options", entry+"^", entry, "--")
	if err != nil || v.disk.HasCommit(entry+"^3") {
		return engine.True
	}
	args := []string{"--literal-pathspecs", "diff", "--name-only", "--end-of-options", entry, "--"}
	return printsAnything(v.disk.Git(append(args, strings.Split(strings.TrimSuffix(files, "\x00"), "\x00")...)...))
}

// orphans reports whether deleting branches leaves commits that no other branch, remote or tag has.
func (v *view) orphans(branches []string) engine.Truth {
	if v.disk == nil || !shell.Known(strings.Join(branches, "")) {
		return engine.Unknown
	}
	// The refs that the script has set keep what they point to, and no longer what they do on disk.
	var kept, keptBases []string
	gone := map[string][]string{heads: slices.Clone(branches)}
	for name, fact := range v.cmd.Facts(v.refFact("")) {
		for _, prefix := range []string{heads, remotes, tags} {
			if short, ok := strings.CutPrefix(name, prefix); ok {
				gone[prefix] = append(gone[prefix], short)
			}
		}
		if t := v.tip(name); fact != deleted && shell.Known(t.base) && t.base != "" && !slices.Contains(branches, strings.TrimPrefix(name, heads)) {
			kept, keptBases = append(kept, fact), append(keptBases, t.base)
		}
	}
	var tips []string
	for _, branch := range branches {
		switch t := v.tip(heads + branch); {
		case !v.hasRef(heads+branch) || slices.Contains(kept, t.encode()) || v.fact(v.mergedFact(t)) == "1":
		case len(t.messages) > 0 || !shell.Known(t.base):
			return engine.Unknown
		case t.base != "":
			tips = append(tips, t.base)
		}
	}
	if len(tips) == 0 {
		return engine.False
	}
	args := []string{"rev-list", "--max-count=1", "--not"}
	for _, set := range [][2]string{{heads, "--branches"}, {remotes, "--remotes"}, {tags, "--tags"}} {
		for _, name := range gone[set[0]] {
			args = append(args, "--exclude="+name)
		}
		args = append(args, set[1])
	}
	args = append(append(args, "--not", "--end-of-options"), tips...)
	for _, base := range keptBases {
		args = append(args, "^"+base)
	}
	return printsAnything(v.disk.Git(append(args, "--")...))
}
