package convert

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/hooks"
)

type job struct {
	Name        string            `yaml:"name"`
	Root        string            `yaml:"root,omitempty"`
	Glob        []string          `yaml:"glob,omitempty,flow"`
	Exclude     []string          `yaml:"exclude,omitempty,flow"`
	Run         string            `yaml:"run"`
	Env         map[string]string `yaml:"env,omitempty,flow"`
	Fix         bool              `yaml:"fix,omitempty"`
	Isolate     string            `yaml:"isolate,omitempty"`
	Interactive bool              `yaml:"interactive,omitempty"`
	Verbose     bool              `yaml:"verbose,omitempty"`
	Timeout     string            `yaml:"timeout,omitempty"`
	Skip        []string          `yaml:"skip,omitempty,flow"`
	When        *when             `yaml:"when,omitempty,flow"`
}

type when struct {
	Branch []string `yaml:"branch,omitempty"`
	Not    *when    `yaml:"not,omitempty"`
}

// jobSet is the config that a hook manager's becomes.
type jobSet struct {
	Replaces []string         `yaml:"replaces,omitempty,flow"`
	Hooks    map[string][]job `yaml:"hooks,omitempty"`

	result Result
	engine *engine.Engine
}

func newJobSet(e *engine.Engine) *jobSet { return &jobSet{Hooks: map[string][]job{}, engine: e} }

func (s *jobSet) leavef(format string, args ...any) {
	s.result.Left = append(s.result.Left, fmt.Sprintf(format, args...))
}

// add takes a job if steer would accept it, under a name that is free.
func (s *jobSet) add(hook string, j job) {
	name := strings.Join(strings.Fields(strings.ReplaceAll(cmp.Or(j.Name, nameFor(j.Run)), ",", " ")), "-")
	j.Name, j.Interactive = name, j.Interactive || strings.Contains(j.Run, "/dev/tty")
	for n := 2; strings.EqualFold(j.Name, "all") || slices.ContainsFunc(s.Hooks[hook], func(other job) bool { return strings.EqualFold(other.Name, j.Name) }); n++ {
		j.Name = fmt.Sprintf("%s-%d", name, n)
	}
	text, _ := yaml.Marshal(jobSet{Hooks: map[string][]job{hook: {j}}}) // strings always encode
	trial := config.Parse("job.yaml", text)
	if hooks.Plugin().Settings["hooks"](s.engine, trial.Get("hooks")); trial.Problems() != nil {
		s.leavef("%s job %s: %s", hook, j.Name, trial.Problems()[0].Message)
		return
	}
	s.Hooks[hook] = append(s.Hooks[hook], j)
}

// isolateStager makes a fixer on the private copy of a job that stages files itself, where it can reach no unstaged line.
func (s *jobSet) isolateStager(hook string, j *job) {
	if hook == "pre-commit" && regexp.MustCompile(`git (add|stage|update-index)\b|lint-staged`).MatchString(s.withScripts(j.Run, j.Root)) {
		j.Fix, j.Isolate = true, "always"
	}
}

// withScripts returns shell text in which the calls of scripts in a directory's package.json are spelt out.
func (s *jobSet) withScripts(text, dir string) string {
	manifest, err := parse(filepath.Join(s.engine.Config.Project.Root, dir, "package.json"))
	if err != nil {
		return text
	}
	call := regexp.MustCompile(`\b(?:npm|pnpm|yarn|bun)(?: +(?:run|run-script|-s|--silent))* +([\w:.-]+)`)
	for range 3 { // a script may call another, or itself
		text = call.ReplaceAllStringFunc(text, func(found string) string {
			return cmp.Or(manifest.Get("scripts").Get(call.FindStringSubmatch(found)[1]).Str(), found)
		})
	}
	return text
}

// nameFor names a command after its program, or after what a package manager is to run.
func nameFor(command string) string {
	launchers := []string{"npx", "npm", "pnpm", "yarn", "bun", "bunx", "bundle", "uv", "poetry", "sh", "bash", "node", "exec", "run"}
	for _, word := range strings.Fields(command) {
		if !slices.Contains(launchers, word) && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return path.Base(strings.Trim(word, `"';`))
		}
	}
	return "job"
}

// finish returns the result of converting the config at path.
func (s *jobSet) finish(path string) (*Result, error) {
	total := 0
	for _, jobs := range s.Hooks {
		total += len(jobs)
	}
	if total == 0 {
		return nil, fmt.Errorf("%s has no job that steer can take over%s", path, strings.Join(append([]string{""}, s.result.Left...), "\n  "))
	}
	s.result.Noun, s.result.Count = "job", total
	if s.Replaces != nil {
		s.result.Advice = fmt.Sprintf("From then on steer switches %s off in each hook that has jobs, so nothing runs twice, "+
			"and what was not carried over does not run there at all.", s.Replaces[0])
	}
	return &s.result, s.result.doc.Encode(s)
}

// inFileOrder returns a mapping's entries as they were written, where decoding has sorted them.
func inFileOrder(n *config.Node) []*config.Node {
	return slices.SortedStableFunc(slices.Values(n.Entries()), func(a, b *config.Node) int { return a.Problem("").Line - b.Problem("").Line })
}
