package hooks

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/hooks/internal/tree"
)

// extendPath puts the user's jobPath in front of the PATH of this process, and so of jobs and of the next hook.
func extendPath(e *engine.Engine) error {
	dirs := readJobPath(e.Config.User.Get("jobPath"))
	if dirs == nil {
		return nil
	}
	return os.Setenv("PATH", strings.Join(append(dirs, filepath.SplitList(os.Getenv("PATH"))...), ":"))
}

// environ returns a job's environment and its PATH. Git's variables for this repository are
// left out, since they would follow the job into any other.
func (r *runner) environ(j *job, dir string, private *tree.Copy) (env []string, path string) {
	env, path = tree.Environ(), os.Getenv("PATH")
	for _, root := range slices.Compact([]string{"", j.root}) {
		if tools := filepath.Join(root, "node_modules", ".bin"); r.exists(tools) {
			path = filepath.Join(r.tree.Root, tools) + ":" + path
		}
	}
	if private == nil {
		env = append(env, r.tree.Locator()...)
		if r.gitPath != "" {
			path = r.gitPath + ":" + path
		}
	}
	inherited := map[string]string{"PATH": path, "PWD": dir, "$": "$"}
	env = append(env, "PATH="+path, "PWD="+dir)
	for _, variable := range j.env {
		value := os.Expand(variable[1], func(name string) string {
			if value, ok := inherited[name]; ok {
				return value
			}
			return os.Getenv(name)
		})
		env = append(env, variable[0]+"="+value)
		if variable[0] == "PATH" {
			path = value
		}
	}
	return env, path
}

// gitWrapper takes the real git, this work tree's git directory and the index.
const gitWrapper = `#!/bin/sh
git=%s
repository() {
	command= value=
	for word do
		shift
		if [ -n "$value" ]; then value=
		elif [ -z "$command" ]; then
			case $word in -C | -c | --git-dir | --work-tree | --namespace) value=1 ;; -*) ;; *) command=$word ;; esac
		fi
		[ -n "$command" ] || set -- "$@" "$word"
	done
	case $command in init | clone | worktree) ;; *) "$git" "$@" rev-parse --absolute-git-dir ;; esac
}
if [ -z "${GIT_INDEX_FILE-}" ] && [ "$(repository "$@" 2>/dev/null)" -ef %s ]; then
	export GIT_INDEX_FILE=%s
fi
exec "$git" "$@"
`

// wrapGit serves "commit -a" and "commit FILE", which stage into a temporary index. A job's "git diff --cached" must read
// that one, yet GIT_INDEX_FILE would send git in any other repository there too. So jobs get a git that sets it only here.
func (r *runner) wrapGit() error {
	if !r.tree.Temporary() {
		return nil
	}
	git, err := exec.LookPath("git")
	if err != nil {
		return err
	}
	if r.gitPath, err = r.tree.Scratch(); err != nil {
		return err
	}
	text := fmt.Appendf(nil, gitWrapper, shell.Quote(git), shell.Quote(r.repo.GitDir), shell.Quote(r.tree.Index))
	return os.WriteFile(filepath.Join(r.gitPath, "git"), text, 0o700)
}
