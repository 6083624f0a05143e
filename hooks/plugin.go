package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/gitplugin/repo"
	"github.com/steer/steer/hooks/internal/tree"
)

// Plugin adds the keys `hooks`, `jobPath` and `replaces` to the config.
func Plugin() engine.Plugin {
	return engine.Plugin{Name: "hooks", Default: true, Settings: map[string]func(*engine.Engine, *config.Node){
		"hooks": func(e *engine.Engine, n *config.Node) {
			for _, hook := range n.Entries() {
				if name := strings.ToLower(hook.Key); slices.Contains(names, name) {
					readJobs(e, name, hook)
				} else {
					hook.Unknown("hook", hook.Name(), names)
				}
			}
		},
		"jobPath": func(e *engine.Engine, n *config.Node) {
			readJobPath(n)
			if n.File() != e.Config.User {
				n.Problemf("jobPath describes one machine; move it to your own config, or set PATH in a job's env")
			}
		},
		"replaces": func(_ *engine.Engine, n *config.Node) { readReplaces(n) },
	}}
}

// names leaves out the client-side hooks whose output git reads, or that stand in for a step of its own.
var names = []string{
	"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-merge-commit", "post-merge", "pre-push",
	"pre-rebase", "post-rewrite", "post-checkout", "applypatch-msg", "pre-applypatch", "post-applypatch", "pre-auto-gc",
	"reference-transaction", "post-index-change", "sendemail-validate",
	"p4-changelist", "p4-prepare-changelist", "p4-post-changelist", "p4-pre-submit",
}

// Names returns the git hooks that can have jobs.
func Names() []string { return slices.Clone(names) }

// Needed returns the git hooks in which steer has rules to check or jobs to run.
func Needed(e *engine.Engine) []string {
	needed := e.Hooks()
	for _, hook := range names {
		// Hooks serve every branch, so the approved file counts even where the work tree has none.
		if len(declared(e.Config.User, hook))+len(declared(e.Config.Approved, hook)) > 0 && !slices.Contains(needed, hook) {
			needed = append(needed, hook)
		}
	}
	return needed
}

// Forget removes the private copies that are cached for a repository's work trees.
func Forget(r *repo.Repo) {
	tree.Prune(func(gitDir string) bool { return strings.HasPrefix(gitDir+"/", r.CommonDir+"/") })
}

func declared(file *config.File, hook string) []*config.Node {
	return file.Get("hooks").Get(hook).List()
}

// projectFile returns the project's config whose jobs may run, or nil.
func projectFile(e *engine.Engine) *config.File {
	if e.Config.Missing {
		return nil
	}
	return e.Config.Approved
}

func readJobPath(n *config.Node) []string {
	var dirs []string
	for _, item := range n.List() {
		for _, dir := range filepath.SplitList(item.Str()) {
			if strings.HasPrefix(dir, "~/") {
				dir = "$HOME" + dir[1:]
			}
			if !filepath.IsAbs(dir) && !strings.HasPrefix(dir, "$") {
				item.Problemf("jobPath needs whole paths, such as /opt/homebrew/bin or ~/.local/bin, not %q", dir)
			} else if dir = os.ExpandEnv(dir); dir != "" {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// readReplaces returns the variables that switch the named hook managers off.
func readReplaces(n *config.Node) []string {
	var env []string
	for _, item := range n.List() {
		if tool := item.OneOf("hook manager", "lefthook", "husky"); tool != "" {
			env = append(env, strings.ToUpper(tool)+"=0")
		}
	}
	return env
}
