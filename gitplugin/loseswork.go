package gitplugin

import (
	"cmp"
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
		return (c.unstaged && !c.missing || c.staged && index) && selected(specs, c.path)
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
	if err != nil || v.written(v.dir) || !shell.Known(strings.Join(line.Operands, "")) {
		return engine.Unknown
	}
	if !line.Has("x", "X") && !slices.ContainsFunc(changes, func(c change) bool { return c.untracked }) {
		return engine.False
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
	entry := v.line.Operand(0)
	switch fact := v.fact(v.refFact("refs/stash")); {
	case fact == "apply "+entry && v.line.Is("stash", "drop"):
		return engine.False
	case fact != "" || v.disk == nil || !shell.Known(entry):
		return engine.Unknown
	case !v.hasRef("refs/stash"):
		return engine.False
	case v.line.Is("stash", "clear"):
		return engine.True
	}
	if entry = cmp.Or(entry, "0"); strings.Trim(entry, "0123456789") == "" {
		entry = "stash@{" + entry + "}"
	}
	if !v.disk.HasCommit(entry) {
		return engine.False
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
	var tips, excluded []string
	for _, branch := range branches {
		if !v.hasRef(heads + branch) {
			continue
		}
		t := v.tip(heads + branch)
		if len(t.messages) > 0 || !shell.Known(t.base) || strings.HasPrefix(t.base, "-") {
			return engine.Unknown
		}
		tips, excluded = append(tips, t.base), append(excluded, "--exclude="+branch)
	}
	if len(tips) == 0 {
		return engine.False
	}
	lost := printsAnything(v.disk.Git(slices.Concat([]string{"rev-list", "--max-count=1"}, tips,
		[]string{"--not"}, excluded, []string{"--branches", "--remotes", "--tags", "--"})...))
	if lost == engine.True && (v.tip("HEAD").inexact || v.fact(syncedFact+v.common+":push") != "") {
		return engine.Unknown // the script may have merged or pushed them
	}
	return lost
}
