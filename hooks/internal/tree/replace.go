package tree

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// replace gives a file new content if it still has the old. To look and then write would lose an edit made
// in between. So it swaps the two files in one step, looks at the one that came out, and swaps back if that has changed.
func replace(path string, old, content []byte, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".steer-fix-")
	if err != nil {
		return err
	}
	other := file.Name()
	_, err = file.Write(content)
	if err = errors.Join(err, file.Chmod(mode), file.Close()); err != nil {
		return errors.Join(err, os.Remove(other))
	}
	if exchange(other, path) != nil { // not every file system can
		if !holds(path, old) {
			return errors.Join(errEdited, os.Remove(other))
		}
		return os.Rename(other, path)
	}
	if holds(other, old) {
		return os.Remove(other)
	}
	if exchange(other, path) != nil || !holds(other, content) {
		return fmt.Errorf("%w, and one version of it is in %s", errEdited, filepath.Base(other))
	}
	return errors.Join(errEdited, os.Remove(other))
}

// remove deletes a file if it still has the old content. Like replace, it takes the file away first and looks second.
func remove(path string, old []byte) error {
	other := filepath.Join(filepath.Dir(path), ".steer-fix-"+rand.Text())
	if err := os.Rename(path, other); err != nil {
		return err
	}
	if holds(other, old) {
		return os.Remove(other)
	}
	if os.Link(other, path) != nil { // unlike a rename, it spares a file that has taken the name
		return fmt.Errorf("%w, and one version of it is in %s", errEdited, filepath.Base(other))
	}
	return errors.Join(errEdited, os.Remove(other))
}

// holds reports whether a file has this content and, as far as the system can tell, nobody is about to write to it.
func holds(path string, content []byte) bool {
	if beingWritten(path) {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && bytes.Equal(data, content)
}
