package repo

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// Branch returns the branch that is checked out or being rebased. It returns "" for any other detached HEAD.
func (r *Repo) Branch() (string, error) {
	head, err := r.head()
	if err == nil && head == "" {
		head = r.rebasedRef()
	}
	if branch, ok := strings.CutPrefix(head, "refs/heads/"); ok {
		return branch, nil
	}
	return "", err
}

// head returns the ref that HEAD points to, or "" if it is detached.
func (r *Repo) head() (string, error) {
	ref, err := dotgit.New(osfs.New(r.GitDir)).Ref(plumbing.HEAD)
	// With reftable, the HEAD file is a decoy.
	if err == nil && ref.Target() != "refs/heads/.invalid" {
		return ref.Target().String(), nil
	}
	out, err := r.Git("symbolic-ref", "--quiet", "HEAD")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return out, err
}

// Rebasing reports whether a rebase is under way.
func (r *Repo) Rebasing() bool { return r.rebasedRef() != "" }

func (r *Repo) rebasedRef() string {
	for _, dir := range []string{"rebase-merge", "rebase-apply"} {
		if name, err := os.ReadFile(filepath.Join(r.GitDir, dir, "head-name")); err == nil {
			return strings.TrimSpace(string(name))
		}
	}
	return ""
}

// HasRef reports whether a full ref name, such as refs/heads/main, exists.
func (r *Repo) HasRef(name string) bool {
	ref := plumbing.ReferenceName(name)
	if ref.Validate() != nil {
		return false
	}
	if _, err := os.Stat(filepath.Join(r.CommonDir, "reftable")); err != nil {
		_, err := dotgit.New(osfs.New(r.CommonDir)).Ref(ref)
		if err == nil || errors.Is(err, plumbing.ErrReferenceNotFound) {
			return err == nil
		}
	}
	_, err := r.Git("show-ref", "--verify", "--quiet", name)
	return err == nil
}

// Refs returns the full names of the refs below a prefix, such as "refs/heads/".
func (r *Repo) Refs(prefix string) ([]string, error) {
	out, err := r.Git("for-each-ref", "--format=%(refname)", "--", prefix)
	return strings.Fields(out), err
}

// HasCommit reports whether a revision expression names a commit.
func (r *Repo) HasCommit(rev string) bool {
	// Not ^{commit}: git would read all of stash@{0}^3^{commit} from the first brace on as a date.
	_, err := r.Git("rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^0")
	return err == nil
}

// WorkTrees returns the root of each of the repository's work trees. Some may have been deleted.
func (r *Repo) WorkTrees() ([]string, error) {
	list, err := r.Git("worktree", "list", "--porcelain", "-z")
	if err != nil { // git before 2.36 has no -z
		list, err = r.Git("worktree", "list", "--porcelain")
		list = strings.ReplaceAll(list, "\n", "\x00")
	}
	var roots []string
	for field := range strings.SplitSeq(list, "\x00") {
		if root, ok := strings.CutPrefix(field, "worktree "); ok {
			roots = append(roots, root)
		}
	}
	return roots, err
}
