package tree

import (
	"slices"
	"strings"
)

// File is a path that a commit or push changes.
type File struct {
	Path    string // relative to the work tree
	Regular bool   // false if it is deleted, a symbolic link or a submodule
	Differs bool   // the working file is not the version that is committed or pushed
}

func regular(mode string) bool { return strings.HasPrefix(mode, "100") }

// Staged returns the files in which the index differs from HEAD.
func (t *Tree) Staged() ([]File, error) {
	out, err := t.git("", "status", "--porcelain=v2", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=dirty")
	var files []File
	for _, entry := range split(out) {
		// 1 XY sub modeHead modeIndex modeWork idHead idIndex path
		if f := strings.SplitN(entry, " ", 9); f[0] == "1" && len(f) == 9 && f[1][0] != '.' {
			files = append(files, File{Path: f[8], Regular: regular(f[4]), Differs: f[1][1] != '.' && f[2][0] == 'N'})
		}
	}
	return files, err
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
	differing, err := t.git("", "diff", "--name-only", "-z", "--no-renames", "--ignore-submodules", tip, "--")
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
	Path              string
	oldMode, mode, id string
}

// changes reads git's raw diff format.
func changes(diff string) []Change {
	var list []Change
	for pair := range slices.Chunk(split(diff), 2) {
		if f := strings.Fields(strings.TrimPrefix(pair[0], ":")); len(f) == 5 && len(pair) == 2 {
			list = append(list, Change{Path: pair[1], oldMode: f[0], mode: f[1], id: f[3]})
		}
	}
	return list
}
