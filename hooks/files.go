package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/hooks/internal/tree"
)

// target is one version of the project that a hook is about.
type target struct {
	commit string // "" for the index
	files  []tree.File
}

// sourceOf returns what finds a hook's targets, or nil if the hook has no files.
func sourceOf(hook string) func(*runner) ([]target, error) {
	switch hook {
	case "pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg", "pre-applypatch":
		return (*runner).staged
	case "pre-push":
		return (*runner).pushed
	case "post-commit", "post-applypatch", "post-merge", "post-checkout":
		return (*runner).arrived
	}
	return nil
}

// isolates reports whether a hook judges content that may differ from the work tree's.
func isolates(hook string) bool { return hook == "pre-commit" || hook == "pre-push" }

// targets asks git only when a job needs to know, and again only after a fixer has run.
func (r *runner) targets() ([]target, error) {
	if r.found != nil {
		return r.found, nil
	}
	source := sourceOf(r.Hook)
	if r.options.AllFiles {
		source = (*runner).tracked
	}
	var err error
	r.found, err = source(r)
	return r.found, err
}

func (r *runner) tracked() ([]target, error) {
	files, err := r.tree.Tracked()
	return []target{{files: files}}, err
}

func (r *runner) staged() ([]target, error) {
	files, err := r.tree.Staged()
	return []target{{files: files}}, err
}

// sent returns the actions of a push that create or move a ref.
func (r *runner) sent() []*engine.Action {
	return slices.DeleteFunc(slices.Clone(r.actions), func(a *engine.Action) bool { return a.Facts["source"] == "" })
}

func (r *runner) pushed() ([]target, error) {
	known := "--remotes"
	if len(r.Args) > 1 && r.Args[0] != r.Args[1] { // the remote has a name
		known += "=" + r.Args[0]
	}
	targets := []target{}
	for _, push := range r.sent() {
		tip, base := push.Facts["source"], known
		if old := push.Facts["replaces"]; old != "" && r.repo.HasCommit(old) {
			base = old
		}
		files, err := r.tree.Introduced(tip, base)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(targets, func(t target) bool { return t.commit == tip }); i >= 0 {
			files = append(files, targets[i].files...)
			slices.SortFunc(files, func(a, b tree.File) int { return strings.Compare(a.Path, b.Path) })
			targets[i].files = slices.Compact(files)
		} else if len(files) > 0 || len(targets) == 0 && r.repo.HasCommit(tip) {
			targets = append(targets, target{tip, files})
		}
	}
	return targets, nil
}

// arrived returns the files that a commit, merge or checkout has just changed.
func (r *runner) arrived() ([]target, error) {
	revisions := []string{"HEAD"}
	switch {
	case r.Hook == "post-merge" && slices.Equal(r.Args, []string{"1"}): // a squash
		return r.staged()
	case r.Hook == "post-merge" && r.repo.HasCommit("ORIG_HEAD"):
		revisions = []string{"ORIG_HEAD", "HEAD"}
	case r.Hook == "post-checkout" && len(r.Args) > 1 && strings.Trim(r.Args[0], "0") == "": // a new work tree
		return r.tracked()
	case r.Hook == "post-checkout" && len(r.Args) > 1:
		revisions = r.Args[:2]
	}
	files, err := r.tree.Changed(revisions...)
	return []target{{files: files}}, err
}

// task is one run of a job.
type task struct {
	commit   string // as in target
	isolated bool
	files    []string // relative to the work tree
}

// tasks returns the runs that a job needs: at most one in place, and one in the private copy for each
// target where the job's files differ from the work tree's. It returns none if the job has nothing to do.
func (r *runner) tasks(j *job) ([]task, error) {
	auto := j.isolate != "never" && isolates(r.Hook)
	if sourceOf(r.Hook) == nil || !j.selective() && !auto && !j.fix {
		return []task{{}}, nil
	}
	targets, err := r.targets()
	if err != nil {
		return nil, err
	}
	var tasks []task
	var inPlace *task
	for _, target := range targets {
		t, concerned := task{commit: target.commit, isolated: j.isolate == "always"}, !j.selective()
		for _, file := range target.files {
			if !j.covers(file.Path) {
				continue
			}
			concerned, t.isolated = true, t.isolated || auto && file.Differs
			if file.Regular && (auto && file.Differs || r.exists(file.Path)) { // a sparse checkout lacks some
				t.files = append(t.files, file.Path)
			}
		}
		switch {
		case !concerned || j.script.takesFiles() && t.files == nil:
		case t.isolated:
			tasks = append(tasks, t)
		case inPlace == nil:
			inPlace = &t
		default:
			inPlace.files = slices.Compact(slices.Sorted(slices.Values(append(inPlace.files, t.files...))))
		}
	}
	if inPlace != nil {
		tasks = append(tasks, *inPlace)
	}
	return tasks, nil
}

func (r *runner) exists(path string) bool {
	_, err := os.Lstat(filepath.Join(r.tree.Root, path))
	return err == nil
}
