package gitplugin

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/repo"
)

// change is one line of git status.
type change struct {
	path                                 string // absolute
	staged, unstaged, untracked, missing bool
}

func (c change) clean() bool { return !c.staged && !c.unstaged && !c.untracked }

// The edits that a script makes to the index are listed in a fact, and replayed over git status only if a rule asks.
const (
	stageAll       = "stage-all"
	stageTracked   = "stage-tracked"
	unstage        = "unstage"
	commitStaged   = "commit"
	discardTracked = "discard-tracked"
	discardAll     = "discard-all"
	anyEdit        = shell.Unknown
)

var errUnknown = errors.New("not known until the script runs")

// edit notes a change to the index or the work tree, limited to paths if any are given.
func (v *view) edit(kind string, paths []string) {
	if v.line.Has("patch", "interactive", "pathspec-from-file") {
		kind = anyEdit
	}
	if edits := v.fact(editsFact + v.tree); shell.Known(edits) {
		v.cmd.Set(editsFact+v.tree, edits+strings.Join(append([]string{kind}, v.pathspecs(paths)...), "\x00")+"\x01")
	}
}

// pathspecs makes pathspecs absolute. One with magic that steer does not follow is Unknown.
func (v *view) pathspecs(words []string) []string {
	dir := v.dir
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	var specs []string
	for _, word := range words {
		if rest, fromRoot := strings.CutPrefix(word, ":/"); fromRoot {
			word = v.root + "/" + rest
		} else if strings.HasPrefix(word, ":") {
			word = shell.Unknown
		}
		specs = append(specs, shell.Resolve(dir, word))
	}
	return specs
}

// selected reports whether absolute pathspecs cover a path. None cover everything, and so does an Unknown one.
func selected(specs []string, path string) bool {
	return len(specs) == 0 || slices.ContainsFunc(specs, func(spec string) bool {
		if !strings.ContainsAny(spec, "*?"+shell.Unknown) {
			return shell.Within(path, spec)
		}
		expr := strings.NewReplacer(`\*`, ".*", `\?`, ".", shell.Unknown, ".*").Replace(regexp.QuoteMeta(spec))
		matched, err := regexp.MatchString("^"+expr+"(/|$)", path)
		return matched || err != nil
	})
}

func (v *view) trackIndex(sub string) {
	switch line := v.line; {
	case line.Has("dry-run"):
	case sub == "add" && line.Has("update"):
		v.edit(stageTracked, line.Operands)
	case sub == "add" && !line.Has("intent-to-add", "force"):
		v.edit(stageAll, line.Operands)
	case sub == "restore" && line.Has("staged") && !line.Has("worktree", "source"):
		v.edit(unstage, line.Operands)
	case sub == "reset":
		v.trackReset()
	case slices.Contains([]string{"add", "restore", "clean", "rm", "mv", "apply"}, sub):
		v.edit(anyEdit, nil)
	}
}

func (v *view) trackReset() {
	line := v.line
	revision, paths := line.Operand(0), line.Operands[min(1, len(line.Operands)):]
	if kind := v.cmd.Stat(shell.Resolve(v.dir, revision)); line.Dashes == 0 || revision != "" && (kind == shell.Regular || kind == shell.Directory) {
		revision, paths = "", line.Operands
	}
	moves := cmp.Or(revision, "HEAD") != "HEAD"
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
		v.cmd.Set(v.refFact("refs/stash"), "new")
	case "branch":
		v.create(line.Operand(0), shell.Unknown, false)
		v.moveTo(line.Operand(0))
		fallthrough
	case "pop", "apply":
		v.edit(anyEdit, nil)
		v.cmd.Set(v.refFact("refs/stash"), verb+" "+line.Operand(0))
	}
}

// status lists the changes as they will be when the action happens, leaving aside files that the script writes.
func (v *view) status() ([]change, error) {
	edits := v.fact(editsFact + v.tree)
	if !v.known() || v.fresh || !shell.Known(edits) {
		return nil, errUnknown
	}
	out, err := v.disk.Git("status", "--porcelain=v1", "-z", "--untracked-files=all", "--no-renames")
	if errors.Is(err, repo.ErrHung) {
		return nil, errUnknown
	}
	var changes []change
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > 3 {
			untracked := entry[0] == '?'
			changes = append(changes, change{filepath.Join(v.root, entry[3:]),
				!untracked && entry[0] != ' ', !untracked && entry[1] != ' ', untracked, entry[1] == 'D'})
		}
	}
	for edit := range strings.SplitSeq(edits, "\x01") {
		words := strings.Split(edit, "\x00")
		for i := range changes {
			if selected(words[1:], changes[i].path) {
				changes[i].apply(words[0], len(words) > 1)
			}
		}
	}
	return slices.DeleteFunc(changes, change.clean), err
}

func (c *change) apply(edit string, named bool) {
	switch edit {
	case stageAll:
		c.staged, c.unstaged, c.untracked = !c.clean(), false, false
	case stageTracked:
		c.staged, c.unstaged = c.staged || c.unstaged, false
	case unstage:
		c.staged, c.unstaged = false, c.staged || c.unstaged
	case commitStaged: // naming a path commits its unstaged changes too
		c.staged, c.unstaged = false, c.unstaged && !named
	case discardTracked:
		c.staged, c.unstaged = false, false
	case discardAll:
		c.staged, c.unstaged, c.untracked = false, false, false
	}
}

// written reports whether the script has written files at or below a path.
func (v *view) written(path string) bool { return v.cmd != nil && v.cmd.Changed(path) }
