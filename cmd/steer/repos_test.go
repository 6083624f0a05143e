package main_test

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// seed makes origin.git, with main and a topic that is one commit ahead of it. Its arguments go to git init.
const seed = `seed() {
	git init -q --bare "$@" origin.git && git init -q "$@" seed && cd seed && mkdir src docs && echo a >src/a && echo b >docs/b &&
	echo 'packs: [keep-work]
rules:
  - {name: dirty, pattern: ^deploy, when: {isClean: false}, reason: Commit first.}
  - {name: staged, pattern: ^format, when: {hasStagedChanges: true}, reason: Commit first.}
  - {name: ahead, pattern: ^release, when: {commitsAhead: {gt: 0}}, reason: Push first.}' >.steer.yaml &&
	git add . && git commit -qm first && git commit -qm second --allow-empty && git switch -qc topic &&
	echo c >src/c && git add . && git commit -qm third && git push -q ../origin.git main topic && cd ..
}
`

// TestRepositoryLayouts runs one script in each sort of repository. Each layout leaves $WORK/app on main.
func TestRepositoryLayouts(t *testing.T) {
	t.Parallel()
	for _, layout := range []struct{ name, needs, make string }{
		{"linked_worktree", "", "seed && git clone -q origin.git first && git -C first switch -qc other && git -C first worktree add -q ../app main"},
		{"worktree_of_bare", "", `seed && git clone -q origin.git first && cd first && git switch -q --detach && mv .git ../bare.git && cd ../bare.git &&
			git config core.bare true && git symbolic-ref HEAD refs/heads/main && git worktree add -q ../app main`},
		{"relative_worktree", "git worktree add -h 2>&1 | grep -q relative-paths",
			"seed && git clone -q origin.git first && git -C first switch -qc other && git -C first worktree add -q --relative-paths ../app main"},
		{"submodule", "", `seed && git init -q -b outer outer && git -C outer -c protocol.file.allow=always submodule add -q "$PWD/origin.git" inner &&
			ln -s outer/inner app`},
		{"separate_git_dir", "", "seed && git clone -q --separate-git-dir elsewhere origin.git app"},
		{"sparse", "", "seed && git clone -q origin.git app && cd app && git sparse-checkout init --cone --sparse-index && git sparse-checkout set src"},
		{"shallow", "", `seed && git clone -q --depth 1 --no-single-branch "file://$PWD/origin.git" app`},
		{"packed_with_odd_config", "", `seed && git clone -q origin.git app && cd app && git pack-refs --all && git tag main &&
			git config branch.main.rebase merges && git config --add remote.origin.fetch ^refs/heads/skip && git update-index --split-index`},
		{"sha256", "git init -h 2>&1 | grep -q object-format", "seed --object-format=sha256 && git clone -q origin.git app"},
		{"reftable", "git init -h 2>&1 | grep -q ref-format", "seed && git clone -q --ref-format=reftable origin.git app"},
	} {
		t.Run(layout.name, func(t *testing.T) {
			t.Parallel()
			if exec.Command("sh", "-c", layout.needs).Run() != nil {
				t.Skip("this git cannot make such a repository")
			}
			testscript.Run(t, testscript.Params{Dir: "testdata/repos/layout", Cmds: commands, RequireExplicitExec: true,
				Setup: func(env *testscript.Env) error {
					if err := setup(env); err != nil {
						return err
					}
					cmd := exec.Command("sh", "-c", seed+layout.make)
					cmd.Dir, cmd.Env = env.WorkDir, env.Vars
					if out, err := cmd.CombinedOutput(); err != nil {
						return fmt.Errorf("%w: %s", err, out)
					}
					return nil
				},
			})
		})
	}
}
