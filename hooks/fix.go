package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/steer/steer/hooks/internal/tree"
)

func (r *runner) runFixer(ctx context.Context, p *progress) {
	r.display.start(p)
	for _, t := range p.tasks {
		r.conclude(p, r.fix(ctx, p, t))
	}
}

// stages reports whether the jobs are about a commit that can still take their fixes.
func (r *runner) stages() bool { return r.Hook == "pre-commit" && !r.options.AllFiles }

func (r *runner) fix(ctx context.Context, p *progress, t task) error {
	switch {
	case r.stages() && t.isolated:
		return r.fixCopy(ctx, p, t.files, r.tree.Watch(t.files))
	case r.stages():
		return r.fixInPlace(ctx, p, t.files)
	case t.isolated && !r.options.AllFiles:
		private, err := r.tree.Copy(ctx, t.commit)
		if err != nil {
			return err
		}
		if err := r.execute(ctx, p, private, t.files); err != nil {
			return err
		}
		changes, err := private.Changes()
		if len(changes) > 0 {
			return fmt.Errorf("it would change %s, which is committed already", list(tree.Paths(changes)))
		}
		return err
	}
	before := r.tree.Digests(t.files)
	err := r.execute(ctx, p, nil, t.files)
	p.Fixed = r.tree.Rewritten(before)
	if err == nil && p.Fixed != nil && isolates(r.Hook) {
		// No commit takes these changes, so to pass would let the unfixed files through.
		return errors.New("it changed files; review and commit them")
	}
	return err
}

// fixInPlace lets a fixer work on the real files. What has changed afterwards may be its doing or anybody's,
// so the commit gets only what the fixer does to the staged text of those files when it is run once more, in private.
func (r *runner) fixInPlace(ctx context.Context, p *progress, files []string) error {
	partial := r.tree.Digests(r.differing(files))
	failure := r.execute(ctx, p, nil, files)
	if failure == nil {
		failure = r.checkIndex(p)
	}
	r.found = nil
	if _, err := r.targets(); failure != nil || err != nil {
		return errors.Join(failure, err)
	}
	changed := slices.DeleteFunc(r.differing(files), func(file string) bool { _, was := partial[file]; return was })
	if mixed := r.tree.Rewritten(partial); mixed != nil {
		return fmt.Errorf("it changed %s, which is partly staged; pick its fixes with `git add -p`", list(mixed))
	}
	if len(changed) == 0 {
		return nil
	}
	if p.job.isolate == "never" {
		p.Fixed, r.found = changed, nil
		return r.tree.Add(changed)
	}
	said := p.output.Len()
	if err := r.fixCopy(ctx, p, changed, nil); err != nil {
		p.notef("It passed in place, then failed on a private copy of the files that it had changed. If it cannot work there, set `isolate: never`.")
		return err
	}
	p.output.Truncate(said)
	p.Isolated = false
	_, err := r.targets()
	if edited := r.differing(changed); len(edited) > 0 {
		p.notef("Other edits reached %s while the job ran. They are not staged.", list(edited))
	}
	return err
}

// differing returns those of the staged files whose working file is not what is staged.
func (r *runner) differing(files []string) []string {
	var found []string
	for _, target := range r.found {
		for _, file := range target.files {
			if file.Differs && has(files, file.Path) {
				found = append(found, file.Path)
			}
		}
	}
	return found
}

// fixCopy runs a fixer on the private copy and stages what it does to its files, and to those that it stages itself.
// Unless watched is nil, those changes also go to the working files.
func (r *runner) fixCopy(ctx context.Context, p *progress, files []string, watched tree.Watched) error {
	private, err := r.tree.Copy(ctx, "")
	if err != nil {
		return err
	}
	failure := r.execute(ctx, p, private, files)
	if ctx.Err() != nil {
		return errInterrupted
	}
	staged, err := private.Staged()
	if err != nil {
		return cmp.Or(failure, err)
	}
	changes, err := private.Changes()
	if failure != nil && len(changes) > 0 && watched != nil {
		p.notef("It failed, so its changes to %s were dropped. Its output is about the staged text, with those changes.", list(tree.Paths(changes)))
	}
	if failure != nil || err != nil {
		return cmp.Or(failure, err)
	}
	added := tree.Paths(staged)
	var own, others []tree.Change
	for _, change := range changes {
		if has(files, change.Path) || has(added, change.Path) {
			own = append(own, change)
		} else {
			others = append(others, change)
		}
	}
	if others != nil && watched != nil {
		p.notef("Its changes to %s were dropped: they are not the job's files. To commit them, end its command with `git add`.", list(tree.Paths(others)))
	}
	if err := r.checkIndex(p); own == nil || err != nil {
		return err
	}
	r.found = nil
	left, err := private.Adopt(own, watched)
	if err == nil {
		p.Fixed = tree.Paths(own)
	}
	for _, file := range left {
		p.notef("The fix to %s is staged, but the working file is left as it is: %v.", file.Path, file.Why)
	}
	return err
}

// checkIndex fails if something was staged while the jobs ran, by one of them or by anybody else. In the
// index that would be committed unchecked, unstaged lines and all. In the private copy it would be dropped.
func (r *runner) checkIndex(ran ...*progress) error {
	if !r.stages() || len(ran) == 0 {
		return nil
	}
	if slices.ContainsFunc(ran, func(p *progress) bool { return p.job.isolate == "never" }) { // it may do as it likes
		r.found = nil
		return nil
	}
	files, err := r.tree.Restaged()
	if files == nil {
		return err
	}
	r.found = nil
	return fmt.Errorf("something staged %s meanwhile; check `git diff --cached` and try again. "+
		"If a job did, give it `fix: true` and `isolate: always`", list(files))
}

// checkNotEmpty fails if the fixers have undone all that was staged, since git would then make an empty commit.
func (r *runner) checkNotEmpty(results []Result) error {
	if !r.stages() || !slices.ContainsFunc(results, func(result Result) bool { return result.Fixed != nil }) || r.merging() {
		return nil
	}
	targets, err := r.targets()
	if err == nil && len(targets[0].files) == 0 {
		return errors.New("the fixes undid all that was staged, so there is no change left to commit")
	}
	return err
}

// has searches paths that are in git's order, which is that of their bytes.
func has(files []string, path string) bool {
	_, found := slices.BinarySearch(files, path)
	return found
}

// list names a few files.
func list(files []string) string {
	const shown = 3
	if len(files) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(files[:shown], ", "), len(files)-shown)
	}
	return strings.Join(files, ", ")
}
