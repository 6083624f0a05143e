// Package repo answers questions about one git repository.
//
// HEAD and refs are read in process with go-git. The git binary answers the rest, and whatever go-git
// cannot read. A Repo remembers its answers, so make a new one for each check. It is not safe for concurrent use.
package repo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ErrNotFound means that the directory is in no repository.
var ErrNotFound = errors.New("not in a git repository")

// Repo is one work tree of a repository. Its paths are absolute, with symbolic links resolved.
type Repo struct {
	WorkTree  string // "" if the repository is bare
	GitDir    string
	CommonDir string // GitDir of the main work tree

	OnHang func() // if set, is called when git first fails to answer in time

	answers map[string]answer
	config  map[string][]string
}

// Find returns the repository that git would use in dir, with no process started.
// gitDir and workTree stand for --git-dir and --work-tree, or their variables, and may be empty.
// The error wraps ErrNotFound if dir exists and there is no such repository.
func Find(dir, gitDir, workTree string) (*Repo, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	r := &Repo{WorkTree: dir}
	if gitDir != "" {
		r.GitDir = follow(resolve(dir, gitDir))
	} else {
		r.WorkTree, r.GitDir = discover(dir)
	}
	if r.GitDir == "" {
		return nil, fmt.Errorf("%s: %w", dir, ErrNotFound)
	}
	if workTree != "" {
		r.WorkTree = resolve(dir, workTree)
	}
	r.CommonDir = r.GitDir
	if common, err := os.ReadFile(filepath.Join(r.GitDir, "commondir")); err == nil {
		r.CommonDir = resolve(r.GitDir, strings.TrimSpace(string(common)))
	}
	return r, nil
}

// Here returns the repository of the running process, heeding GIT_DIR and GIT_WORK_TREE.
func Here() (*Repo, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("the working directory is gone: %w", err)
	}
	return Find(dir, os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE"))
}

func discover(dir string) (workTree, gitDir string) {
	for {
		if gitDir := follow(filepath.Join(dir, ".git")); gitDir != "" {
			return dir, gitDir
		}
		if isGitDir(dir) {
			if filepath.Base(dir) == ".git" {
				return filepath.Dir(dir), dir
			}
			return "", dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", ""
		}
		dir = parent
	}
}

// follow returns the git directory that path is or, as a .git file, points to. It returns "" for anything else.
func follow(path string) string {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&os.ModeSymlink != 0 {
		path = resolve("", path)
		info, err = os.Stat(path)
	}
	if err != nil {
		return ""
	}
	if info.Mode().IsRegular() {
		text, _ := os.ReadFile(path) // an unreadable file points nowhere
		target, ok := strings.CutPrefix(strings.TrimSpace(string(text)), "gitdir: ")
		if !ok {
			return ""
		}
		path = resolve(filepath.Dir(path), target)
	}
	if !isGitDir(path) {
		return ""
	}
	return path
}

func isGitDir(dir string) bool {
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	return has("HEAD") && (has("objects") || has("commondir"))
}

func resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
