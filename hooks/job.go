package hooks

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
)

// job is one entry below a hook in the config.
type job struct {
	name, source  string
	script        script
	glob, exclude globs
	root          string // relative to the work tree; "" for its top
	envNode       *config.Node
	env           [][2]string // names and values, once the job is to run
	timeout       time.Duration
	fix, verbose  bool
	interactive   bool
	isolate       string // always, never, or anything else for when it is needed
	skip          []string
	when          *engine.Condition
}

// jobsFor returns the project's jobs for a hook, then the user's. A job with a mistake in it is left out.
func jobsFor(e *engine.Engine, hook string) []*job {
	jobs := append(
		readJobs(e, hook, projectFile(e).Get("hooks").Get(hook)),
		readJobs(e, hook, e.Config.User.Get("hooks").Get(hook))...)
	for _, j := range jobs {
		// The case of a name costs a second parse of the file, which mere checking is spared.
		for _, variable := range j.envNode.Entries() {
			j.env = append(j.env, [2]string{variable.Name(), variable.Str()})
		}
		// In the work tree, a job's own "git add" would take unstaged lines with it.
		if hook == "pre-commit" && j.isolate != "never" && j.script.stages() {
			j.fix, j.isolate = true, "always"
		}
	}
	return jobs
}

func readJobs(e *engine.Engine, hook string, list *config.Node) []*job {
	if list != nil && list.Kind == config.Map && list.Get("run") == nil && len(list.Items) > 0 {
		first := list.Items[0]
		first.Problemf("unknown key %q; %s takes a list of jobs, each like `- {name: test, run: make test}`", first.Name(), hook)
		return nil
	}
	var jobs []*job
	for _, n := range list.List() {
		if n.Kind != config.Map {
			n.Problemf("a job needs a name and a command, like `- {name: test, run: make test}`")
			continue
		}
		var j *job
		valid := n.File().Clean(func() {
			j = readJob(e, hook, n)
			if slices.ContainsFunc(jobs, func(other *job) bool { return strings.EqualFold(other.name, j.name) }) {
				n.Problemf("%s has two jobs named %q; rename one", hook, j.name)
			}
		})
		if valid {
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func readJob(e *engine.Engine, hook string, n *config.Node) *job {
	known := n.Entries("name", "run", "glob", "exclude", "root", "env", "timeout", "fix", "when", "skip", "isolate", "verbose", "interactive")
	j := &job{
		name: strings.TrimSpace(n.Get("name").Str()), source: "project",
		script: readScript(n.Get("run")),
		glob:   readGlobs(n.Get("glob")), exclude: readGlobs(n.Get("exclude")),
		root: readRoot(n.Get("root")), envNode: checkEnv(n.Get("env")), timeout: readTimeout(n.Get("timeout")),
		fix: n.Get("fix").Bool(), verbose: n.Get("verbose").Bool(), interactive: n.Get("interactive").Bool(),
		isolate: n.Get("isolate").OneOf("isolate value", "auto", "always", "never"),
		when:    e.Condition(n.Get("when")),
	}
	if n.File() == e.Config.User {
		j.source = "user"
	}
	for _, item := range n.Get("skip").List() {
		j.skip = append(j.skip, item.OneOf("skip value", "merge", "rebase"))
	}
	switch {
	case len(known) < len(n.Items): // what is missing is most likely the key that is misspelt
	case j.name == "":
		n.Problemf("a job needs a name")
	case n.Get("run") == nil:
		n.Problemf("job %q needs a command in `run`", j.name)
	case strings.ContainsAny(j.name, ",\n") || strings.EqualFold(j.name, "all"):
		n.Get("name").Problemf("%s could not tell a job named %q from others; use one line, no comma, and not \"all\"", engine.SkipVar, j.name)
	case sourceOf(hook) == nil && (j.script.takesFiles() || j.glob != nil || j.exclude != nil):
		n.Problemf("%s has no files, so job %q cannot use glob, exclude or %s", hook, j.name, placeholder)
	case j.interactive && j.timeout > 0:
		n.Get("timeout").Problemf("an interactive job waits for a person, so it cannot have a timeout")
	case j.isolate == "always" && !isolates(hook):
		n.Get("isolate").Problemf("only pre-commit and pre-push jobs can be isolated")
	}
	return j
}

func readRoot(n *config.Node) string {
	root := path.Clean(n.Str())
	if !filepath.IsLocal(root) {
		n.Problemf("root must be a directory inside the repository, such as packages/web, not %q", n.Str())
	}
	if root == "." {
		return ""
	}
	return root
}

func checkEnv(n *config.Node) *config.Node {
	for _, item := range n.Entries() {
		item.Str()
		if item.Key == "" || strings.ContainsAny(item.Key, "= ") {
			item.Problemf("%q is not the name of a variable; write NAME: value", item.Name())
		}
	}
	return n
}

func readTimeout(n *config.Node) time.Duration {
	timeout, err := time.ParseDuration(strings.ReplaceAll(n.Str(), " ", ""))
	if n != nil && n.Kind == config.Scalar && (err != nil || timeout <= 0) {
		n.Problemf("timeout must be a time with its unit, such as 30s or 5m, not %q", n.Str())
	}
	return timeout
}

// selective reports whether the job is about some files only, and so has nothing to do without them.
func (j *job) selective() bool {
	return j.script.takesFiles() || j.glob != nil || j.exclude != nil || j.root != ""
}

// relative returns a path of the work tree as seen from the job's root. It reports false for one outside the root.
func (j *job) relative(path string) (string, bool) {
	if j.root == "" {
		return path, true
	}
	return strings.CutPrefix(path, j.root+"/")
}

func (j *job) covers(path string) bool {
	path, inside := j.relative(path)
	return inside && (j.glob == nil || j.glob.match(path)) && !j.exclude.match(path)
}
