package gitplugin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steer/steer/engine/shell"
)

// edit notes a change to the index or the work tree, limited to paths if any are given.
func (v *view) edit(kind string, paths []string) {
	if v.line.Has("patch", "interactive", "pathspec-from-file") {
		kind = anyEdit
	}
	if edits := v.fact(editsFact + v.tree); shell.Known(edits) {
		v.cmd.Set(editsFact+v.tree, edits+strings.Join(append([]string{kind}, v.pathspecs(paths)...), "\x00")+"\x01")
	}
}

func (v *view) trackIndex(sub string) {
	switch line := v.line; {
	case line.Has("dry-run"):
	case sub == "add" && line.Has("update"):
		v.edit(stageTracked, line.Operands)
	case sub == "add" && !line.Has("intent-to-add", "force") && (line.Has("all") || len(line.Operands) > 0):
		v.edit(stageAll, line.Operands)
	case sub == "restore" && line.Has("staged") && !line.Has("worktree", "source"):
		v.edit(unstage, line.Operands)
	case sub == "restore" && (line.Has("worktree") || !line.Has("staged")):
		source, _ := line.Value("source")
		v.trackRestore(source, line.Has("staged"), line.Operands)
	case sub == "reset":
		v.trackReset()
	case sub == "clean" && line.Has("d") && line.Has("force") && !line.Has("exclude", "X"):
		v.edit(discardUntracked, v.cleanedPaths())
	case sub == "clean":
		v.edit(discardSome, v.cleanedPaths())
	case slices.Contains([]string{"add", "restore", "rm", "mv", "apply"}, sub):
		v.edit(anyEdit, nil)
	}
}

// trackRestore follows files being put back in the work tree and, with index, there too. No source means the usual one.
func (v *view) trackRestore(source string, index bool, paths []string) {
	switch {
	case v.line.Has("ours", "theirs", "merge", "conflict"):
		v.edit(anyEdit, nil)
	case source == "" && !index:
		v.edit(discardUnstaged, paths)
	case index && (source == "" || isHead(source)):
		v.edit(discardTracked, paths)
	default:
		v.edit(anyEdit, nil)
	}
}

func (v *view) cleanedPaths() []string {
	if len(v.line.Operands) == 0 {
		return []string{"."}
	}
	return v.line.Operands
}

func (v *view) trackReset() {
	line := v.line
	revision, paths := line.Operand(0), line.Operands[min(1, len(line.Operands)):]
	if line.Dashes == 0 || line.Dashes < 0 && v.isPath(revision) {
		revision, paths = "", line.Operands
	}
	moves := revision != "" && !isHead(revision)
	if moves && len(paths) == 0 {
		v.advance(func(t *tip) { *t = v.tip(revision) })
	}
	switch {
	case line.Has("hard"):
		v.edit(discardTracked, nil)
	case moves:
		v.edit(anyEdit, nil)
	case !line.Has("soft"):
		v.edit(unstage, paths)
	}
}

func (v *view) trackStash() {
	line := v.line
	switch verb := line.Sub[len(line.Sub)-1]; verb {
	case "stash", "push", "save":
		kind, paths := discardTracked, line.Operands
		if line.Has("keep-index", "staged") {
			kind = anyEdit
		} else if line.Has("include-untracked", "all") {
			kind = discardAll
		}
		if verb == "save" {
			paths = nil
		}
		v.edit(kind, paths)
		v.cmd.Set(stashFact+v.common, shell.Unknown)
	case "branch":
		v.create(line.Operand(0), shell.Unknown, false)
		v.moveTo(line.Operand(0))
		fallthrough
	case "pop":
		v.edit(anyEdit, nil)
		fallthrough
	case "drop": // the other entries have new numbers
		v.cmd.Set(stashFact+v.common, shell.Unknown)
	case "apply":
		v.edit(anyEdit, nil)
		v.cmd.Set(stashFact+v.common, v.stashEntry())
	}
}

// stashEntry returns the entry that a stash command names, as a revision.
func (v *view) stashEntry() string {
	entry := cmp.Or(v.line.Operand(0), "0")
	if strings.Trim(entry, "0123456789") == "" {
		return "stash@{" + entry + "}"
	}
	return entry
}
