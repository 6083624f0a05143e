package gitplugin

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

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
