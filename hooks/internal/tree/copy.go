package tree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Copy is a private checkout of the index or of a commit. To git it is a linked work tree that
// the repository does not list: it shares objects, refs and config, and has its own index.
type Copy struct {
	Root string

	source *Tree
	dir    string      // holds Root and the git directory
	lock   *os.File    // nil for a copy that is thrown away
	id     string      // of the tree that is checked out
	since  time.Time   // when that was asked for
	index  fs.FileInfo // as it was checked out; nil once Staged has told what became of it
}

// Copy returns the private copy, brought to a commit or, for "", to the index. There is only one, which is kept
// between runs so that just the differences are written. Ignored files and untracked config files are links to the real ones.
func (t *Tree) Copy(ctx context.Context, commit string) (*Copy, error) {
	if t.private == nil {
		c := &Copy{source: t}
		if err := c.acquire(); err != nil {
			return nil, err
		}
		// Some tools name things after the project's directory.
		c.Root, t.private = filepath.Join(c.dir, "tree", filepath.Base(t.Root)), c
	}
	c := t.private
	c.since = time.Now()
	var links []string
	var listing sync.WaitGroup
	var listErr error
	listing.Go(func() { links, listErr = t.companions() })
	err := c.checkOut(ctx, commit)
	if err != nil && ctx.Err() == nil { // a job may have left anything behind
		os.RemoveAll(c.gitDir())
		os.RemoveAll(filepath.Dir(c.Root))
		err = c.checkOut(ctx, commit)
	}
	listing.Wait()
	if err = errors.Join(err, listErr); err == nil {
		err = c.link(links)
	}
	if err != nil {
		return nil, fmt.Errorf("make a private copy in %s: %w", c.dir, err)
	}
	c.index, err = os.Lstat(c.indexFile())
	return c, err
}

func (c *Copy) gitDir() string { return filepath.Join(c.dir, "git") }

func (c *Copy) indexFile() string { return filepath.Join(c.gitDir(), "index") }

// Hold keeps other runs out of the copy for as long as the command lives, even if steer is killed first.
func (c *Copy) Hold(cmd *exec.Cmd) {
	if c.lock != nil {
		cmd.ExtraFiles = []*os.File{c.lock}
	}
}

func (c *Copy) git(ctx context.Context, input string, args ...string) (string, error) {
	settings := []string{"-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", "-c", "core.ignoreStat=false", "-c", "core.safecrlf=false"}
	cmd := command(ctx, c.gitDir(), c.Root, c.indexFile(), append(settings, args...)...)
	c.Hold(cmd)
	return output(cmd, input)
}

func (c *Copy) checkOut(ctx context.Context, commit string) (err error) {
	if err := c.prepare(ctx); err != nil {
		return err
	}
	c.id = commit
	if commit == "" {
		if c.id, err = c.writeTree(ctx); err != nil {
			return err
		}
	}
	var sparse []string
	if _, err := os.Stat(filepath.Join(c.gitDir(), "info", "sparse-checkout")); err == nil {
		for _, key := range []string{"core.sparseCheckout", "core.sparseCheckoutCone"} {
			values, _ := c.source.repo.Config(key) // at worst the copy is a full one
			for _, value := range values {
				sparse = append(sparse, "-c", key+"="+value)
			}
		}
	}
	if _, err := c.git(ctx, "", append(sparse, "read-tree", "--reset", "-u", "--no-recurse-submodules", c.id)...); err != nil {
		return err
	}
	_, err = c.git(ctx, "", "clean", "-ffdxq")
	return err
}

// prepare writes the copy's git directory, with the state of the real one that jobs may ask about.
func (c *Copy) prepare(ctx context.Context) error {
	t := c.source
	if err := errors.Join(os.MkdirAll(c.Root, 0o700), os.MkdirAll(filepath.Join(c.gitDir(), "info"), 0o700)); err != nil {
		return err
	}
	errs := []error{
		os.WriteFile(filepath.Join(c.Root, ".git"), []byte("gitdir: "+c.gitDir()+"\n"), 0o600),
		os.WriteFile(filepath.Join(c.gitDir(), "commondir"), []byte(t.repo.CommonDir+"\n"), 0o600),
		os.RemoveAll(filepath.Join(c.gitDir(), "index.lock")),
	}
	for _, name := range []string{"HEAD", "MERGE_HEAD", "info/sparse-checkout"} {
		errs = append(errs, mirror(filepath.Join(t.gitDir, name), filepath.Join(c.gitDir(), name)))
	}
	if _, err := os.Stat(filepath.Join(t.gitDir, "reftable")); err == nil { // the HEAD file is a decoy
		errs = append(errs, os.MkdirAll(filepath.Join(c.gitDir(), "reftable"), 0o700))
		args := []string{"symbolic-ref", "HEAD"}
		head, err := t.git("", args...)
		if err != nil {
			args = []string{"update-ref", "--no-deref", "HEAD"}
			head, _ = t.git("", "rev-parse", "HEAD") // update-ref reports a failure
		}
		_, err = c.git(ctx, "", append(args, strings.TrimSpace(head))...)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// mirror makes one file like another, which need not exist.
func mirror(from, to string) error {
	data, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(to)
	} else if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o600)
}

// writeTree works on a duplicate of the index, because git would lock the real one against whoever else is at work.
func (c *Copy) writeTree(ctx context.Context) (string, error) {
	t, index := c.source, filepath.Join(c.gitDir(), "staged")
	defer os.RemoveAll(index)
	if err := errors.Join(mirror(t.Index, index), os.RemoveAll(index+".lock")); err != nil {
		return "", err
	}
	cmd := command(ctx, t.gitDir, t.Root, index, "write-tree")
	c.Hold(cmd)
	id, err := output(cmd, "")
	return strings.TrimSpace(id), err
}

// companions returns what tools need although it is not tracked: all that is ignored, config files, and submodules.
// Other untracked files stay out, so that a job notices one that was not added.
func (t *Tree) companions() ([]string, error) {
	out, err := t.git("", "ls-files", "--others", "--directory", "-z")
	var wanted, doubtful []string
	for _, entry := range split(out) {
		if name := path.Base(entry); name[0] == '.' || name == "node_modules" || strings.Contains(name, ".config.") {
			wanted = append(wanted, entry)
		} else {
			doubtful = append(doubtful, "./"+entry) // a leading colon would be pathspec magic
		}
	}
	if doubtful != nil {
		ignored, _ := t.git(join(doubtful), "check-ignore", "--no-index", "--stdin", "-z") // it fails if none is
		wanted = append(wanted, split(ignored)...)
		// No pattern names a directory that holds nothing but ignored files, such as generated code.
		taken := set(split(ignored))
		if dirs := slices.DeleteFunc(doubtful, func(entry string) bool { return taken[entry] || !strings.HasSuffix(entry, "/") }); len(dirs) > 0 {
			ignored, listErr := t.git("", limited(dirs, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")...)
			wanted, err = append(wanted, split(ignored)...), errors.Join(err, listErr)
		}
	}
	if _, err := os.Stat(filepath.Join(t.Root, ".gitmodules")); err == nil {
		modules, _ := t.git("", "config", "--file=.gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`) // it fails if there is none
		for _, entry := range split(modules) {
			_, dir, _ := strings.Cut(entry, "\n")
			wanted = append(wanted, dir)
		}
	}
	return slices.DeleteFunc(wanted, func(entry string) bool { return !filepath.IsLocal(entry) }), err
}

func (c *Copy) link(entries []string) error {
	for _, entry := range entries {
		at := filepath.Join(c.Root, entry)
		if dir, err := filepath.EvalSymlinks(filepath.Dir(at)); err != nil || dir != filepath.Dir(at) {
			continue // its directory is no part of the copy
		}
		if info, err := os.Lstat(at); err == nil && info.IsDir() {
			_ = os.Remove(at) // only a submodule's is empty
		}
		if err := os.Symlink(filepath.Join(c.source.Root, entry), at); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// Changes returns what has been done to the copy's tracked files since it was checked out.
func (c *Copy) Changes() ([]Change, error) {
	diff, err := c.git(context.Background(), "", "diff-index", "-z", "--ignore-submodules", c.id, "--")
	var suspects []string
	for _, change := range changes(diff) {
		if change.plain() {
			suspects = append(suspects, change.Path)
		}
	}
	if suspects == nil || err != nil {
		return nil, err
	}
	if _, err := c.git(context.Background(), join(suspects), "update-index", "--add", "--remove", "-z", "--stdin"); err != nil {
		return nil, err
	}
	return c.Staged()
}

// Staged returns the changes to plain files in the copy's own index. The links that "git add ." picks up are not among them.
func (c *Copy) Staged() ([]Change, error) {
	c.index = nil
	diff, err := c.git(context.Background(), "", "diff-index", "--cached", "-z", c.id, "--")
	return slices.DeleteFunc(changes(diff), func(change Change) bool { return !change.plain() }), err
}
