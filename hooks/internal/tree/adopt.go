package tree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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
	for _, index := range t.indexes() {
		if err := t.updateIndex(index, paths, "--add", "--remove"); err != nil {
			return err
		}
	}
	return nil
}

// indexes returns the index that is committed. "commit FILE" has a second, which becomes the real one afterwards.
func (t *Tree) indexes() []string {
	if strings.HasPrefix(filepath.Base(t.Index), "next-index-") {
		return []string{t.Index, filepath.Join(t.gitDir, "index.lock")}
	}
	return []string{t.Index}
}

func (t *Tree) updateIndex(index string, input []string, args ...string) error {
	args = append([]string{"update-index", "-z"}, args...)
	if !slices.Contains(args, "--index-info") {
		args = append(args, "--stdin")
	}
	for tries := 1; len(input) > 0; tries++ {
		_, err := t.gitWith(index, join(input), args...)
		if err == nil {
			break
		}
		// An editor's or an agent's git status holds the lock for a moment.
		if tries == 40 || !strings.Contains(err.Error(), filepath.Base(index)+".lock") {
			return fmt.Errorf("stage the fixes: %w", err)
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil
}

// Left is a working file that a change has not reached.
type Left struct {
	Path string
	Why  error
}

// Adopt stages changes that were made in a copy of the index. It merges them into the
// watched working files too, where that is clean and nobody has touched the file since.
func (c *Copy) Adopt(fixes []Change, watched Watched) ([]Left, error) {
	t := c.source
	var scratch string
	if watched != nil {
		var err error
		if scratch, err = t.Scratch(); err != nil {
			return nil, err
		}
		if err := c.writeSides(fixes, scratch); err != nil {
			return nil, err
		}
	}
	for _, index := range t.indexes() {
		if err := c.stage(index, fixes); err != nil {
			return nil, err
		}
	}
	if watched == nil {
		return nil, nil
	}
	var left []Left
	for _, fix := range fixes {
		if err := c.carry(fix, watched, scratch); err != nil {
			left = append(left, Left{fix.Path, err})
		}
	}
	return left, nil
}

// stage puts fixes into one of the real indexes, but never over a version that the copy did not start from.
func (c *Copy) stage(index string, fixes []Change) error {
	t := c.source
	diff, err := t.gitWith(index, "", "diff-index", "--cached", "-z", c.id, "--")
	if err != nil {
		return err
	}
	restaged := map[string]bool{}
	for _, change := range changes(diff) {
		restaged[change.Path] = true
	}
	var entries, kept []string
	for _, fix := range fixes {
		switch {
		case !restaged[fix.Path]:
			entries = append(entries, fix.mode+" "+fix.id+"\t"+fix.Path)
			if regular(fix.mode) {
				kept = append(kept, fix.Path)
			}
		case index == t.Index:
			return fmt.Errorf("%s was staged again while the job ran, so its fix was dropped; try again", fix.Path)
		}
	}
	// A new entry has no marks, and without its mark a file's private edits would go into the next "commit -a".
	assumed, skipped, err := t.marked(index, kept)
	if err == nil {
		err = t.updateIndex(index, entries, "--index-info")
	}
	if err != nil {
		return err
	}
	return errors.Join(t.updateIndex(index, assumed, "--assume-unchanged"), t.updateIndex(index, skipped, "--skip-worktree"))
}
