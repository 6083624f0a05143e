package tree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Watched is the state of some working files before a job.
type Watched map[string]fs.FileInfo

// Watch notes the state of working files.
func (t *Tree) Watch(paths []string) Watched {
	watched := Watched{}
	for _, path := range paths {
		watched[path], _ = os.Lstat(filepath.Join(t.Root, path)) // nil if there is none
	}
	return watched
}

// Digests returns a digest of each working file's content.
func (t *Tree) Digests(paths []string) map[string]string {
	digests := map[string]string{}
	for _, path := range paths {
		digests[path] = t.digest(path)
	}
	return digests
}

// Rewritten returns the files whose content has changed since Digests, in order.
func (t *Tree) Rewritten(digests map[string]string) []string {
	var paths []string
	for path, digest := range digests {
		if t.digest(path) != digest {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// digest is "" for a file that cannot be read.
func (t *Tree) digest(path string) string {
	file, err := os.Open(filepath.Join(t.Root, path))
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return string(hash.Sum(nil))
}

// Add stages working files as they are.
func (t *Tree) Add(paths []string) error {
	return t.updateIndex(join(paths), "--add", "--remove", "--stdin")
}

// updateIndex changes the index that is committed. "commit FILE" has a second, which becomes the real one afterwards.
func (t *Tree) updateIndex(input string, args ...string) error {
	indexes := []string{t.Index}
	if strings.HasPrefix(filepath.Base(t.Index), "next-index-") {
		indexes = append(indexes, filepath.Join(t.gitDir, "index.lock"))
	}
	for _, index := range indexes {
		for tries := 1; ; tries++ {
			_, err := output(command(context.Background(), t.gitDir, t.Root, index, append([]string{"update-index", "-z"}, args...)...), input)
			if err == nil {
				break
			}
			// An editor's or an agent's git status holds the lock for a moment.
			if tries == 40 || !strings.Contains(err.Error(), filepath.Base(index)+".lock") {
				return fmt.Errorf("stage the fixes: %w", err)
			}
			time.Sleep(50 * time.Millisecond)
		}
	}
	return nil
}

// Left is a working file that a change has not reached.
type Left struct {
	Path string
	Why  error
}

var (
	errEdited   = errors.New("it was edited while the job ran")
	errConflict = errors.New("the fix overlaps its unstaged changes")
)

// Adopt stages changes that were made in a copy of the index. It merges them into the
// watched working files too, where that is clean and nobody has touched the file since.
func (c *Copy) Adopt(fixes []Change, watched Watched) ([]Left, error) {
	t := c.source
	diff, err := t.git("", "diff-index", "--cached", "-z", c.id, "--")
	if err != nil {
		return nil, err
	}
	restaged := map[string]bool{}
	for _, change := range changes(diff) {
		restaged[change.Path] = true
	}
	var entries, paths []string
	for _, fix := range fixes {
		if restaged[fix.Path] {
			return nil, fmt.Errorf("%s was staged again while the job ran, so its fix was dropped; try again", fix.Path)
		}
		entries, paths = append(entries, fix.mode+" "+fix.id+"\t"+fix.Path), append(paths, fix.Path)
	}
	if watched == nil {
		return nil, t.updateIndex(join(entries), "--index-info")
	}
	scratch, err := t.Scratch()
	if err != nil {
		return nil, err
	}
	// As files, so that line endings and filters are those of the work tree.
	bases := filepath.Join(scratch, "base")
	if _, err := t.git(join(paths), "checkout-index", "--prefix="+bases+"/", "-z", "--stdin"); err != nil {
		return nil, err
	}
	if err := t.updateIndex(join(entries), "--index-info"); err != nil {
		return nil, err
	}
	var left []Left
	for _, fix := range fixes {
		if err := c.carry(fix, watched[fix.Path], filepath.Join(bases, fix.Path), filepath.Join(scratch, "working")); err != nil {
			left = append(left, Left{fix.Path, err})
		}
	}
	return left, nil
}

// carry merges one fix into its working file. Base holds the text that was fixed, and spare is a free path.
func (c *Copy) carry(fix Change, before fs.FileInfo, base, spare string) error {
	path, fixed := filepath.Join(c.source.Root, fix.Path), filepath.Join(c.Root, fix.Path)
	if before == nil || !before.Mode().IsRegular() || !regular(fix.mode) {
		return errors.New("one of the two is deleted, or no longer a plain file")
	}
	working, err := os.ReadFile(path)
	now, statErr := os.Lstat(path)
	if err != nil || statErr != nil || !os.SameFile(before, now) || !now.ModTime().Equal(before.ModTime()) || now.Size() != before.Size() {
		return errEdited
	}
	staged, err := os.ReadFile(base)
	if err != nil {
		return err
	}
	var merged []byte
	if bytes.Equal(working, staged) {
		merged, err = os.ReadFile(fixed)
	} else if err = os.WriteFile(spare, working, 0o600); err == nil {
		merged, err = command(context.Background(), c.source.gitDir, c.source.Root, c.source.Index, "merge-file", "-p", spare, base, fixed).Output()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && !exit.Success() {
		return errConflict
	} else if err != nil {
		return err
	}
	mode := now.Mode().Perm()
	if fix.mode != fix.oldMode {
		if mode &^= 0o111; fix.mode == executable {
			mode |= mode & 0o444 >> 2
		}
	}
	return replace(path, working, merged, mode)
}
