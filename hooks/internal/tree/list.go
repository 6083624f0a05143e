package tree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// File is a path that a commit or push changes.
type File struct {
	Path    string // relative to the work tree
	Regular bool   // false if it is deleted, a symbolic link or a submodule
	Differs bool   // the working file is not the version that is committed or pushed
}

// Modes of index entries.
const (
	absent     = "000000"
	executable = "100755"
	symlink    = "120000"
)

func regular(mode string) bool { return strings.HasPrefix(mode, "100") }

// few is the most files that are looked at one by one. With more, one pass of git's over the whole tree is quicker.
const few = 100

// limited returns git's arguments for a command about some paths or, unless they are few, about all.
func limited(paths []string, args ...string) []string {
	if len(paths) > few {
		return args
	}
	return slices.Concat([]string{"--literal-pathspecs"}, args, []string{"--"}, paths)
}

// Staged returns the files in which the index differs from HEAD, in order. Usually it takes one process, and looks at no other file.
func (t *Tree) Staged() ([]File, error) {
	if err := t.list(); err != nil {
		return nil, err
	}
	staged := t.listed
	var doubtful []string
	for _, change := range staged {
		if (regular(change.mode) || change.mode == symlink) && (len(staged) > few || !t.verbatim(change)) {
			doubtful = append(doubtful, change.Path)
		}
	}
	differs, err := t.differing(doubtful)
	if err != nil {
		return nil, err
	}
	assumed, skipped, err := t.marked(t.Index, slices.DeleteFunc(doubtful, func(path string) bool { return differs[path] }))
	hidden := set(append(assumed, skipped...))
	files := make([]File, len(staged))
	for i, change := range staged {
		if hidden[change.Path] && !t.verbatim(change) {
			_, err := os.Lstat(filepath.Join(t.Root, change.Path))
			differs[change.Path] = err == nil // a sparse checkout marks the files that it leaves out
		}
		files[i] = File{Path: change.Path, Regular: regular(change.mode), Differs: differs[change.Path]}
	}
	return files, err
}

func (t *Tree) list() error {
	t.listedAt, _ = os.Lstat(t.Index) // there is none before the first "git add"
	diff, err := t.git("", "diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty", "--diff-filter=u")
	t.listed = changes(diff)
	slices.SortFunc(t.listed, func(a, b Change) int { return strings.Compare(a.Path, b.Path) }) // diff.orderFile may be set
	return err
}

// Restaged returns the files that have been staged anew since Staged, be it in the index or in the private copy's.
// Unless one of those has been written to, it takes no process.
func (t *Tree) Restaged() ([]string, error) {
	var found []Change
	if before := set(t.listed); touched(t.Index, t.listedAt) {
		if err := t.list(); err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(slices.Clone(t.listed), func(change Change) bool { return before[change] })
	}
	if c := t.private; c != nil && c.index != nil && touched(c.indexFile(), c.index) {
		staged, err := c.Staged()
		if err != nil {
			return nil, err
		}
		found = append(found, staged...)
	}
	return Paths(found), nil
}

// verbatim reports whether a small working file is, byte for byte, what is staged.
// One that is not may still be so to git, which knows about line endings and filters.
func (t *Tree) verbatim(staged Change) bool {
	path := filepath.Join(t.Root, staged.Path)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 || (info.Mode()&0o100 != 0) != (staged.mode == executable) {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && plumbing.ComputeHash(plumbing.BlobObject, data).String() == staged.id
}

// differing asks git which working files are not what is staged. It may name more than those asked about.
func (t *Tree) differing(paths []string) (map[string]bool, error) {
	if paths == nil {
		return nil, nil
	}
	out, err := t.git("", limited(paths, "-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z", "--no-renames", "--ignore-submodules")...)
	return set(split(out)), err
}

// marked returns those of paths that are marked assume-unchanged, and skip-worktree. Git does not look at their working files.
func (t *Tree) marked(index string, paths []string) (assumed, skipped []string, err error) {
	if len(paths) == 0 {
		return nil, nil, nil
	}
	out, err := t.gitWith(index, "", limited(paths, "ls-files", "-v", "-z")...)
	wanted := set(paths)
	for _, entry := range split(out) {
		tag, path, _ := strings.Cut(entry, " ")
		if wanted[path] && (tag == "h" || tag == "s") {
			assumed = append(assumed, path)
		}
		if wanted[path] && (tag == "S" || tag == "s") {
			skipped = append(skipped, path)
		}
	}
	return assumed, skipped, err
}

// Tracked returns every file in the index.
func (t *Tree) Tracked() ([]File, error) {
	out, err := t.git("", "ls-files", "--stage", "-z")
	return slices.Compact(entries(out)), err // a conflict has several entries
}

// entries reads lines that start with a mode and have the path after a tab.
func entries(list string) []File {
	var files []File
	for _, entry := range split(list) {
		_, path, _ := strings.Cut(entry, "\t")
		files = append(files, File{Path: path, Regular: regular(entry)})
	}
	return files
}

// Changed returns the files that one commit changes, or that differ between two.
func (t *Tree) Changed(revisions ...string) ([]File, error) {
	out, err := t.git("", slices.Concat([]string{"diff-tree", "-r", "-z", "--root", "--no-commit-id", "--end-of-options"}, revisions, []string{"--"})...)
	var files []File
	for _, change := range changes(out) {
		files = append(files, File{Path: change.Path, Regular: regular(change.mode)})
	}
	return files, err
}

// Introduced returns the files changed by the commits that tip has and base has not. Base is a revision or a --remotes option.
func (t *Tree) Introduced(tip, base string) ([]File, error) {
	commits, err := t.git("", "rev-list", tip, "--not", base, "--")
	if commits == "" || err != nil {
		return nil, err
	}
	touched, err := t.git(commits, "diff-tree", "--stdin", "-r", "-z", "-c", "--root", "--no-commit-id", "--name-only")
	if err != nil {
		return nil, err
	}
	listing, err := t.git("", "ls-tree", "-r", "-z", tip)
	if err != nil {
		return nil, err
	}
	differing, err := t.git("", "-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z", "--no-renames", "--ignore-submodules", tip, "--")
	isRegular, differs := map[string]bool{}, set(split(differing))
	for _, file := range entries(listing) {
		isRegular[file.Path] = file.Regular
	}
	var files []File
	for _, path := range slices.Compact(slices.Sorted(slices.Values(split(touched)))) {
		files = append(files, File{Path: path, Regular: isRegular[path], Differs: differs[path]})
	}
	return files, err
}

// Change is a file's new state.
type Change struct {
	Path                     string
	oldMode, mode, oldID, id string
}

// plain reports whether the change is to a regular file, or adds one.
func (c Change) plain() bool { return regular(c.oldMode) || c.oldMode == absent && regular(c.mode) }

// Paths returns the files that the changes are to.
func Paths(changes []Change) []string {
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// changes reads git's raw diff format.
func changes(diff string) []Change {
	var list []Change
	for pair := range slices.Chunk(split(diff), 2) {
		if f := strings.Fields(strings.TrimPrefix(pair[0], ":")); len(f) == 5 && len(pair) == 2 {
			list = append(list, Change{Path: pair[1], oldMode: f[0], mode: f[1], oldID: f[2], id: f[3]})
		}
	}
	return list
}
