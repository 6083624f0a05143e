package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/gitplugin"
	"github.com/steer/steer/gitplugin/repo"
)

// Options are the choices of someone who runs a hook's jobs by hand.
type Options struct {
	AllFiles bool     // every tracked file, as it is in the work tree; nothing is staged
	Jobs     []string // only the jobs with these names
	Verbose  bool     // show the output of jobs that pass, too
}

// RunJobs runs a hook's jobs outside git. That is no commit or push, so it checks no rule and runs no other hook.
// Progress goes to call.Stderr. It is an error if the work tree's config has other jobs for the hook than those approved.
func RunJobs(e *engine.Engine, r *repo.Repo, call Call, options Options) (*Report, error) {
	if !slices.Contains(names, call.Hook) {
		return nil, fmt.Errorf("unknown hook %q; use one of %s", call.Hook, strings.Join(names, ", "))
	}
	if pending := e.Config.Pending; pending != nil && !pending.Get("hooks").Get(call.Hook).Equal(e.Config.Approved.Get("hooks").Get(call.Hook)) {
		return nil, fmt.Errorf("the %s jobs in %s are not approved, so nothing was run. Review the file, then run `steer trust`", call.Hook, filepath.Base(pending.Path))
	}
	jobs, err := choose(jobsFor(e, call.Hook), options.Jobs, call.Hook)
	if err != nil {
		return nil, err
	}
	if len(jobs) == 0 {
		fmt.Fprintf(call.Stderr, "There are no %s jobs.\n", call.Hook)
		return &Report{Hook: call.Hook, Passed: true, Jobs: []Result{}}, nil
	}
	if err := extendPath(e); err != nil {
		return nil, err
	}
	run := &runner{Call: call, options: options, engine: e, repo: r}
	switch {
	case call.Hook == "pre-commit" && len(call.Args) > 0:
		err = fmt.Errorf("pre-commit takes no argument such as %q: it runs on what is staged, or with --all-files; choose a job with --job", call.Args[0])
	case call.Hook == "pre-push" && len(call.Args) == 0:
		run.Args, run.input, err = nextPush(r)
	case slices.Contains(withInput, call.Hook):
		run.input, err = io.ReadAll(call.Stdin)
	case strings.HasSuffix(call.Hook, "-msg") && len(call.Args) == 0:
		err = fmt.Errorf("%s needs the file that holds the message: steer run %[1]s FILE", call.Hook)
	case strings.HasSuffix(call.Hook, "-msg"):
		run.Args[0], err = filepath.Abs(call.Args[0])
	}
	if err != nil {
		return nil, err
	}
	if run.actions, err = gitplugin.HookActions(r, call.Hook, run.Args, string(run.input)); err != nil {
		return nil, err
	}
	return run.run(jobs)
}

func choose(jobs []*job, wanted []string, hook string) ([]*job, error) {
	var have []string
	for _, j := range jobs {
		have = append(have, j.name)
	}
	among := func(names []string, name string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	for _, name := range wanted {
		if !among(have, name) {
			return nil, fmt.Errorf("%s has no job named %q; it has %s", hook, name, cmp.Or(strings.Join(have, ", "), "none"))
		}
	}
	return slices.DeleteFunc(jobs, func(j *job) bool { return wanted != nil && !among(wanted, j.name) }), nil
}

// nextPush returns the arguments and input that pre-push would get for a push of the current branch.
func nextPush(r *repo.Repo) (args []string, input []byte, err error) {
	head, err := r.Git("rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return nil, nil, errors.New("there is no commit to push yet")
	}
	// Whatever is not set up yet has the value that it would get at a first push.
	ask := func(fallback string, args ...string) string {
		if answer, err := r.Git(args...); err == nil && answer != "" {
			return answer
		}
		return fallback
	}
	ref := ask("HEAD", "symbolic-ref", "--quiet", "HEAD")
	remote := ask("origin", "for-each-ref", "--format=%(push:remotename)", ref)
	there := ask(strings.Repeat("0", len(head)), "rev-parse", "--verify", "--quiet", "@{push}")
	return []string{remote, ask(remote, "remote", "get-url", "--push", remote)}, fmt.Appendln(nil, ref, head, ref, there), nil
}
