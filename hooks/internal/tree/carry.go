package tree

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	errEdited   = errors.New("it was edited while the job ran")
	errConflict = errors.New("the fix overlaps its unstaged changes")
)

// writeSides checks out the files below dir, in "old" as they were before the fixes and in "new" as they are after.
// Both get the work tree's line endings and filters, whatever the fixer wrote, so they differ only in what git would show.
func (c *Copy) writeSides(fixes []Change, dir string) error {
	var before, after []string
	for _, fix := range fixes {
		if regular(fix.oldMode) {
			before = append(before, fix.oldMode+" "+fix.oldID+"\t"+fix.Path+"\x00")
		}
		if regular(fix.oldMode) && regular(fix.mode) {
			after = append(after, fix.mode+" "+fix.id+"\t"+fix.Path+"\x00")
		}
	}
	return errors.Join(c.writeSide(before, filepath.Join(dir, "old")), c.writeSide(after, filepath.Join(dir, "new")))
}

func (c *Copy) writeSide(entries []string, dir string) error {
	index := dir + ".index"
	if _, err := c.source.gitWith(index, strings.Join(entries, ""), "-c", "core.splitIndex=false", "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	_, err := c.source.gitWith(index, "", "checkout-index", "--all", "--prefix="+dir+"/")
	return err
}

// carry merges one fix into its working file. Scratch holds its two sides.
func (c *Copy) carry(fix Change, watched Watched, scratch string) error {
	path := filepath.Join(c.source.Root, fix.Path)
	if fix.oldMode == absent {
		return c.create(fix)
	}
	before, ok := watched[fix.Path]
	if !ok { // the job staged a file that it was not given
		if before, _ = os.Lstat(path); before != nil && before.ModTime().After(c.since) {
			return errEdited
		}
	}
	if before == nil || !before.Mode().IsRegular() || fix.mode != absent && !regular(fix.mode) {
		return errors.New("one of the two is deleted, or no longer a plain file")
	}
	working, err := os.ReadFile(path)
	if err != nil || touched(path, before) {
		return errEdited
	}
	staged, err := os.ReadFile(filepath.Join(scratch, "old", fix.Path))
	switch {
	case err != nil:
		return err
	case fix.mode == absent && !bytes.Equal(working, staged):
		return errConflict
	case fix.mode == absent:
		return remove(path, staged)
	}
	fixed, err := os.ReadFile(filepath.Join(scratch, "new", fix.Path))
	if err != nil {
		return err
	}
	merged, err := c.source.merge(working, staged, fixed, scratch)
	if err != nil {
		return err
	}
	now, err := os.Lstat(path)
	if err != nil {
		return errEdited
	}
	mode := now.Mode().Perm()
	if fix.mode != fix.oldMode {
		mode &^= 0o111
		if fix.mode == executable {
			mode |= mode & 0o444 >> 2
		}
	}
	return replace(path, working, merged, mode)
}

// touched reports whether a file is no longer as it was found. Before is nil if there was none.
func touched(path string, before fs.FileInfo) bool {
	now, err := os.Lstat(path)
	if before == nil {
		return err == nil
	}
	return err != nil || !os.SameFile(before, now) || !now.ModTime().Equal(before.ModTime()) || now.Size() != before.Size()
}

// merge returns working with the changes that lead from staged to fixed.
func (t *Tree) merge(working, staged, fixed []byte, scratch string) ([]byte, error) {
	// Where git converts line endings, a working file need not have those that a checkout gives it.
	if have, want := lineEnd(staged), lineEnd(working); have != nil && want != nil && !bytes.Equal(have, want) {
		staged = bytes.ReplaceAll(staged, have, want)
		if bytes.Equal(lineEnd(fixed), have) {
			fixed = bytes.ReplaceAll(fixed, have, want)
		}
	}
	if bytes.Equal(working, staged) {
		return fixed, nil
	}
	files := []string{filepath.Join(scratch, "working"), filepath.Join(scratch, "staged"), filepath.Join(scratch, "fixed")}
	for i, text := range [][]byte{working, staged, fixed} {
		if err := os.WriteFile(files[i], text, 0o600); err != nil {
			return nil, err
		}
	}
	merged, err := t.git("", append([]string{"merge-file", "-p"}, files...)...)
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		return nil, errConflict
	}
	return []byte(merged), err
}

// lineEnd returns the ending that all lines of a text share, or nil.
func lineEnd(text []byte) []byte {
	lf, crlf := []byte("\n"), []byte("\r\n")
	switch all := bytes.Count(text, lf); {
	case all == 0 || bytes.IndexByte(text, 0) >= 0:
		return nil
	case bytes.Count(text, crlf) == all:
		return crlf
	case !bytes.Contains(text, crlf):
		return lf
	}
	return nil
}

// create gives the work tree a file that a job has added, unless the name is taken.
func (c *Copy) create(fix Change) error {
	content, err := os.ReadFile(filepath.Join(c.Root, fix.Path))
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(c.source.Root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // it is only a directory
	if err := root.MkdirAll(filepath.Dir(fix.Path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if fix.mode == executable {
		mode = 0o777
	}
	file, err := root.OpenFile(fix.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	switch {
	case errors.Is(err, fs.ErrExist) && holds(filepath.Join(c.source.Root, fix.Path), content):
		return nil
	case errors.Is(err, fs.ErrExist):
		return errors.New("it was untracked, and has other content")
	case err != nil:
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
