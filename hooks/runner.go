package hooks

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/journal"
	"github.com/steer/steer/gitplugin"
	"github.com/steer/steer/gitplugin/repo"
	"github.com/steer/steer/hooks/internal/tree"
)

// runner runs the jobs of one call of a hook.
type runner struct {
	Call
	options Options
	input   []byte
	engine  *engine.Engine
	repo    *repo.Repo
	actions []*engine.Action

	tree    *tree.Tree
	found   []target
	gitPath string // the directory of the jobs' git wrapper, if they need one
	display *display
}

// run runs the fixers and interactive jobs in order, then the other jobs at once. A failure stops no other job.
func (r *runner) run(jobs []*job) (*Report, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	r.tree = tree.Open(r.repo)
	defer r.tree.Close()
	if err := r.wrapGit(); err != nil {
		return nil, err
	}
	r.display = newDisplay(ctx, r.Stderr, jobs)
	defer r.display.close()

	report := &Report{Hook: r.Hook, Jobs: make([]Result, len(jobs))}
	var checks []*progress
	var failure error
	for _, alone := range []bool{true, false} {
		for i, j := range jobs {
			if (j.fix || j.interactive) != alone {
				continue
			}
			p, err := r.plan(ctx, j, &report.Jobs[i])
			switch {
			case err != nil:
				return nil, err
			case p.tasks == nil:
				r.display.finish(p)
			case j.fix:
				r.runFixer(ctx, p)
			case j.interactive:
				failure = cmp.Or(failure, r.runChecks(ctx, []*progress{p}))
			default:
				checks = append(checks, p)
			}
		}
	}
	if failure = cmp.Or(failure, r.runChecks(ctx, checks), r.checkNotEmpty(report.Jobs)); failure != nil {
		report.Reason = failure.Error()
	}
	report.Passed = ctx.Err() == nil && failure == nil && !slices.ContainsFunc(report.Jobs, func(result Result) bool { return result.Status == Failed })
	r.display.summary(report)
	return report, nil
}

// plan decides what a job has to do. For a job that is skipped, it leaves no tasks.
func (r *runner) plan(ctx context.Context, j *job, result *Result) (p *progress, err error) {
	*result = Result{Name: j.name, Source: j.source, Status: Passed}
	p = &progress{job: j, Result: result, verbose: j.verbose || r.options.Verbose}
	if result.Reason = r.reasonToSkip(ctx, j); result.Reason == "" {
		if p.tasks, err = r.tasks(j); p.tasks == nil {
			result.Reason = "no matching files" + r.rootHint(j)
		}
	}
	if p.left = len(p.tasks); p.left == 0 {
		result.Status = Skipped
	}
	return p, err
}

// rootHint names the two mistakes with root that keep a job from ever running.
func (r *runner) rootHint(j *job) string {
	missed := func(file tree.File) bool {
		rest, inside := j.relative(file.Path)
		return inside && j.glob.match(file.Path) && !j.glob.match(rest)
	}
	switch {
	case j.root == "":
	case !r.exists(j.root):
		return "; its root, " + j.root + ", does not exist"
	case slices.ContainsFunc(r.found, func(t target) bool { return slices.ContainsFunc(t.files, missed) }):
		return "; its glob is relative to its root, so leave out " + j.root + "/"
	}
	return ""
}

func (r *runner) reasonToSkip(ctx context.Context, j *job) string {
	request := engine.Here(engine.GitLayer)
	holds := func(a *engine.Action) bool { return r.engine.Holds(j.when, a, request) }
	if r.actions == nil {
		r.actions = []*engine.Action{{Kind: gitplugin.Commit, Dir: r.tree.Root}}
	}
	switch {
	case ctx.Err() != nil:
		return "interrupted"
	case r.Hook == "pre-push" && len(r.sent()) == 0:
		return "no commits are pushed"
	case slices.Contains(j.skip, "merge") && r.merging():
		return "during a merge"
	case slices.Contains(j.skip, "rebase") && r.repo.Rebasing():
		return "during a rebase"
	case engine.Skips(os.Getenv(engine.SkipVar), j.name):
		if err := journal.Audit.Append(journal.Record{
			Kind: journal.Skip, Rule: j.name, Source: j.source, Command: r.Hook + " job",
			Layer: string(engine.GitLayer), Via: r.Hook, Repo: r.repo.WorkTree, Session: request.Session,
		}); err != nil {
			return fmt.Sprintf("%s; %v", engine.SkipVar, err)
		}
		return engine.SkipVar
	case !slices.ContainsFunc(r.actions, holds):
		return "`when` does not hold"
	}
	return ""
}

func (r *runner) merging() bool {
	_, err := os.Stat(filepath.Join(r.repo.GitDir, "MERGE_HEAD"))
	return err == nil || r.Hook == "pre-merge-commit" // which runs before the file is written
}

// runChecks starts the runs in place at once. The private copy holds one target at a time, so its runs go in rounds.
// The error is one that cannot be laid to any one of the jobs.
func (r *runner) runChecks(ctx context.Context, checks []*progress) error {
	launch := func(group *sync.WaitGroup, wanted func(task) bool, place func() (*tree.Copy, error)) {
		for _, p := range checks {
			if i := slices.IndexFunc(p.tasks, wanted); i >= 0 {
				r.display.start(p)
				group.Go(func() {
					p.Lock()
					defer p.Unlock()
					private, err := place()
					if err == nil {
						err = r.execute(ctx, p, private, p.tasks[i].files)
					}
					r.conclude(p, err)
				})
			}
		}
	}
	var inPlace sync.WaitGroup
	launch(&inPlace, func(t task) bool { return !t.isolated }, func() (*tree.Copy, error) { return nil, nil })
	for _, target := range r.found {
		var round sync.WaitGroup
		launch(&round, func(t task) bool { return t.isolated && t.commit == target.commit },
			sync.OnceValues(func() (*tree.Copy, error) { return r.tree.Copy(ctx, target.commit) }))
		round.Wait()
	}
	inPlace.Wait()
	return r.checkIndex(checks...)
}

// conclude records how one of a job's tasks has ended, and shows the job after its last.
func (r *runner) conclude(p *progress, err error) {
	if err != nil {
		p.Status, p.Reason = Failed, err.Error()
	}
	p.left--
	if p.left == 0 {
		r.display.finish(p)
	}
}
