package gitplugin

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/repo"
)

// change is one line of git status.
type change struct {
	path                        string // absolute
	staged, unstaged, untracked bool
	added                       bool // it is in the index and not in HEAD
	missing                     bool // from the work tree
	recoverable                 bool // commits hold all that differs, as with a staged deletion or a conflict
}

func (c change) clean() bool { return !c.staged && !c.unstaged && !c.untracked }

// The edits that a script makes to the index are listed in a fact, and replayed over git status only if a rule asks.
const (
	stageAll         = "stage-all"
	stageTracked     = "stage-tracked"
	unstage          = "unstage"
	commitStaged     = "commit"
	discardUnstaged  = "discard-unstaged"
	discardTracked   = "discard-tracked"
	discardUntracked = "discard-untracked"
	discardSome      = "discard-some" // of the untracked files
	discardAll       = "discard-all"
	anyEdit          = shell.Unknown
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

// pathspecs makes pathspecs absolute, with "!" before one that excludes. One with magic that steer does not follow is Unknown.
func (v *view) pathspecs(words []string) []string {
	dir := v.realDir()
	var specs []string
	for _, word := range words {
		mark := ""
		for _, magic := range []string{":!", ":^", ":(exclude)"} {
			if rest, ok := strings.CutPrefix(word, magic); ok {
				mark, word = "!", rest
			}
		}
		if rest, fromRoot := strings.CutPrefix(word, ":/"); fromRoot {
			word = v.root + "/" + rest
		} else if strings.HasPrefix(word, ":") {
			word = shell.Unknown
		}
		specs = append(specs, mark+shell.Resolve(dir, word))
	}
	return specs
}

// selected reports whether pathspecs cover a path. None cover everything, and so does an Unknown one.
func selected(specs []string, path string) bool {
	limited, included := false, false
	for _, spec := range specs {
		if excluded, ok := strings.CutPrefix(spec, "!"); !ok {
			limited, included = true, included || covers(spec, path)
		} else if shell.Known(excluded) && covers(excluded, path) {
			return false
		}
	}
	return included || !limited
}

func covers(spec, path string) bool {
	if shell.Within(path, spec) {
		return true
	}
	glob := strings.ReplaceAll(spec, shell.Unknown, "*")
	if !pattern.HasMeta(glob, 0) {
		return false
	}
	expr, err := pattern.Regexp(glob, 0)
	if err != nil {
		return false
	}
	matched, _ := regexp.MatchString("^"+expr+"(/|$)", path) // pattern makes valid expressions
	return matched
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
			changes = append(changes, parseChange(entry[:2], filepath.Join(v.root, entry[3:])))
		}
	}
	for edit := range strings.SplitSeq(edits, "\x01") {
		words := strings.Split(edit, "\x00")
		for i := range changes {
			if !selected(words[1:], changes[i].path) {
				continue
			}
			if words[0] == discardSome && changes[i].untracked {
				return nil, errUnknown
			}
			changes[i].apply(words[0], len(words) > 1)
		}
	}
	return slices.DeleteFunc(changes, change.clean), err
}

func parseChange(code, path string) change {
	if code == "??" {
		return change{path: path, untracked: true}
	}
	return change{
		path: path, staged: code[0] != ' ', unstaged: code[1] != ' ', added: code[0] == 'A', missing: code[1] == 'D',
		recoverable: code[0] == 'D' || code == "AA" || strings.Contains(code, "U"),
	}
}

func (c *change) apply(edit string, named bool) {
	switch edit {
	case stageAll:
		c.added = c.added || c.untracked
		c.staged, c.untracked = !c.clean(), false
		fallthrough
	case stageTracked:
		c.recoverable = c.recoverable || c.missing
		c.staged, c.unstaged = c.staged || c.unstaged, false
	case unstage:
		c.untracked = c.untracked || c.added && c.staged
		c.staged, c.unstaged = false, !c.untracked && (c.staged || c.unstaged)
	case commitStaged: // naming a path commits its unstaged changes too
		c.staged, c.unstaged, c.added = false, c.unstaged && !named, false
	case discardUnstaged:
		c.unstaged = false
	case discardTracked:
		c.staged, c.unstaged = false, false
	case discardUntracked:
		c.untracked = false
	case discardAll:
		c.staged, c.unstaged, c.untracked = false, false, false
	}
}

// written reports whether the script has written files at or below a path.
func (v *view) written(path string) bool { return v.cmd != nil && v.cmd.Changed(path) }
