// Package tree is the files that jobs work on: which they are, a private copy of them, and the way back for a fixer's changes.
//
// Nothing here stashes, checks out or resets the real work tree. The only writes to it are in replace, remove and create.
package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/steer/steer/gitplugin/repo"
)

// Tree is a work tree with the index that git is about to commit. It is not safe for concurrent use.
type Tree struct {
	Root  string
	Index string

	repo    *repo.Repo
	gitDir  string
	private *Copy
	scratch []string

	listed   []Change    // what Staged last found
	listedAt fs.FileInfo // the index at that time
}

// Open returns the work tree of the running hook. It does nothing on disk. Close it after use.
func Open(r *repo.Repo) *Tree {
	t := &Tree{Root: cmp.Or(r.WorkTree, r.GitDir), Index: filepath.Join(r.GitDir, "index"), repo: r, gitDir: r.GitDir}
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		if !filepath.IsAbs(index) {
			index = filepath.Join(t.Root, index)
		}
		dir, _ := filepath.EvalSymlinks(filepath.Dir(index))
		t.Index = filepath.Join(cmp.Or(dir, filepath.Dir(index)), filepath.Base(index))
	}
	return t
}

// Close removes scratch directories and gives up the private copy.
func (t *Tree) Close() {
	if t.private != nil {
		t.private.release()
	}
	for _, dir := range t.scratch {
		os.RemoveAll(dir)
	}
}

// Temporary reports whether Index is one that git has made for this commit alone.
func (t *Tree) Temporary() bool { return t.Index != filepath.Join(t.gitDir, "index") }

// Scratch returns a new directory that lasts until Close.
func (t *Tree) Scratch() (string, error) {
	dir, err := os.MkdirTemp("", "steer-")
	if err != nil {
		return "", fmt.Errorf("make a temporary directory: %w", err)
	}
	t.scratch = append(t.scratch, dir)
	return filepath.EvalSymlinks(dir)
}

// Environ returns the environment without the variables that tie git to one repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		switch name, _, _ := strings.Cut(pair, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX":
			return true
		}
		return false
	})
}

// Locator returns the variables that git needs to find the repository from its work tree. Usually there are none.
func (t *Tree) Locator() []string {
	if found, err := repo.Find(t.Root, "", ""); err == nil && found.GitDir == t.gitDir {
		return nil
	}
	return []string{"GIT_DIR=" + t.gitDir, "GIT_WORK_TREE=" + t.Root}
}

// command prepares git for one index and work tree. It starts no hook, since the hook's own could then start it again.
func command(ctx context.Context, gitDir, root, index string, args ...string) *exec.Cmd {
	global := []string{"--no-optional-locks", "--git-dir=" + gitDir, "--work-tree=" + root, "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, "git", append(global, args...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = root, append(Environ(), "GIT_INDEX_FILE="+index), 5*time.Second
	return cmd
}

func output(cmd *exec.Cmd, input string) (string, error) {
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git: %s (%w)", strings.TrimSpace(string(exit.Stderr)), err)
	}
	return string(out), err
}

func (t *Tree) git(input string, args ...string) (string, error) {
	return t.gitWith(t.Index, input, args...)
}

func (t *Tree) gitWith(index, input string, args ...string) (string, error) {
	return output(command(context.Background(), t.gitDir, t.Root, index, args...), input)
}

// split and join convert to and from the lists that git's -z reads and writes.
func split(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

func join(items []string) string { return strings.Join(items, "\x00") + "\x00" }

func set[T comparable](items []T) map[T]bool {
	members := make(map[T]bool, len(items))
	for _, item := range items {
		members[item] = true
	}
	return members
}
