package gitplugin_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin"
)

var seeds = flag.Uint64("seeds", 15, "how many scripts TestPredictionsMatchGit generates")

// world has one commit, so that no checkout or push can fail over content.
const world = `git init -q --bare origin.git && git init -q -b main app && cd app && echo text >file && git add file &&
	git commit -qm start && git tag v1 && git remote add origin ../origin.git &&
	git push -q origin main:theirs && git branch topic && git push -qu origin main topic && git branch fix/a &&
	git worktree add -q -b busy ../busy && git switch -q topic && git switch -q main`

// In a step, BRANCH is a name that may or may not exist, and REV is anything that a checkout may be given.
var (
	branches = []string{"main", "topic", "theirs", "busy", "new", "other", "fix", "fix/a", "topic/b"}
	revs     = append([]string{"origin/main", "origin/theirs", "v1", "HEAD", "nowhere"}, branches...)
	steps    = []string{
		"git checkout REV", "git checkout REV --", "git checkout REV file", "git checkout file", "git checkout -",
		"git checkout -b BRANCH", "git checkout -b BRANCH REV", "git checkout --no-track -b BRANCH REV",
		"git checkout -t origin/theirs", "git switch REV", "git switch BRANCH", "git switch -", "git switch -c BRANCH",
		"git switch -c BRANCH REV", "git switch -C new", "git switch -c BRANCH --track origin/main",
		"git branch BRANCH", "git branch BRANCH REV", "git branch -f BRANCH", "git branch -D BRANCH", "git branch -m BRANCH",
		"git branch -m BRANCH BRANCH", "git branch -c BRANCH", "git branch -u origin/main", "git branch --unset-upstream",
		"git worktree add -b BRANCH ../TREE", "git worktree add ../TREE BRANCH", "git -C ../busy switch BRANCH",
		"git checkout BRANCH || git checkout -b new", "git rev-parse --verify BRANCH && git switch topic",
		"git config push.default upstream", "git config push.default current", "git config push.default matching",
		"git config remote.origin.push refs/heads/topic:refs/heads/main", "git push origin HEAD:refs/heads/copy",
	}
	pushes = []string{
		"", "origin", "origin HEAD", "origin BRANCH", "origin BRANCH:BRANCH", "origin HEAD:heads/main", "origin :BRANCH",
		"--all origin", "origin :", "origin v1", "origin 'refs/heads/t*'", "--prune origin 'refs/heads/*'",
	}
)

// TestPredictionsMatchGit runs generated scripts in a scratch repository. After each step steer must have
// foreseen the branch, from the state before the script, and at the end the refs that a push goes to.
func TestPredictionsMatchGit(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, "")
	}
	run(t, home, "git config --global user.name Test && git config --global user.email test@example.invalid")
	compared, vague := 0, 0
	for seed := range *seeds {
		root := t.TempDir()
		run(t, root, world)
		dir := filepath.Join(root, "app")
		lines, lastPushes := generate(rand.New(rand.NewPCG(seed, 0)))
		script := strings.Join(lines, "\n")

		var wantBranches []string
		for i := range lines {
			wantBranches = append(wantBranches, predict(dir, strings.Join(lines[:i+1], "\n")+"\ngit commit", "branch")...)
		}
		var wantRefs [][]string
		for _, push := range lastPushes {
			wantRefs = append(wantRefs, predict(dir, script+"\ngit push "+push, "ref"))
		}

		sure := len(wantBranches) == len(lines)
		for i := 0; sure && i < len(lines); i++ {
			got := strings.TrimSpace(run(t, dir, "{ "+lines[i]+"; } >&2; git branch --show-current"))
			if compared++; !shell.Known(wantBranches[i]) {
				sure = false // it fails closed, and what follows depends on a branch that steer does not know
			} else if got != wantBranches[i] {
				t.Errorf("seed %d: git is on %q, steer foresaw %q after\n%s", seed, got, wantBranches[i], strings.Join(lines[:i+1], "\n"))
				sure = false
			}
		}
		if !sure {
			vague++
			continue
		}
		for i, push := range lastPushes {
			got := destinations(run(t, dir, "git push --dry-run --porcelain "+push+" || :"))
			if compared++; got != nil && !slices.Equal(got, wantRefs[i]) {
				t.Errorf("seed %d: git pushes to %q, steer foresaw %q after\n%s\ngit push %s", seed, got, wantRefs[i], script, push)
			}
		}
	}
	if t.Logf("%d comparisons; %d of %d scripts lost the branch", compared, vague, *seeds); vague*3 > int(*seeds) {
		t.Error("steer knew the branch too seldom")
	}
}

func generate(r *rand.Rand) (lines, lastPushes []string) {
	fill := func(templates []string) string {
		text := templates[r.IntN(len(templates))]
		for strings.Contains(text, "BRANCH") {
			text = strings.Replace(text, "BRANCH", branches[r.IntN(len(branches))], 1)
		}
		return strings.NewReplacer("REV", revs[r.IntN(len(revs))], "TREE", fmt.Sprint("tree", len(lines))).Replace(text)
	}
	for range 7 {
		lines = append(lines, fill(steps))
	}
	return lines, []string{"", fill(pushes), fill(pushes)}
}

// predict returns, sorted, one fact of each commit or push on the last line of a script.
func predict(dir, script, fact string) []string {
	plugin := gitplugin.Plugin()
	plugin.Rules = nil
	var values []string
	engine.Open([]engine.Plugin{plugin}).Script(script, engine.Request{
		Layer: engine.AgentLayer, Dir: dir, Env: environ(),
		Trace: func(step engine.Step) {
			if a := step.Action; a.Facts[fact] != "" && a.Command.Line > strings.Count(script, "\n") {
				values = append(values, a.Facts[fact])
			}
		},
	})
	slices.Sort(values)
	values = slices.Compact(values)
	if fact == "branch" && len(values) != 1 {
		return []string{shell.Unknown}
	}
	return values
}

func destinations(porcelain string) []string {
	var refs []string
	for line := range strings.Lines(porcelain) {
		if fields := strings.Split(line, "\t"); len(fields) == 3 {
			_, ref, _ := strings.Cut(fields[1], ":")
			refs = append(refs, ref)
		}
	}
	slices.Sort(refs)
	return refs
}

func run(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = dir, environ()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return string(out)
}

// environ leaves out variables such as GIT_DIR, which would point the scripts at a real repository.
func environ() []string {
	return []string{"HOME=" + os.Getenv("HOME"), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
}
