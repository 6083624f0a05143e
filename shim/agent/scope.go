package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
)

// enter changes to the directory whose config applies to a call, and reports false if steer is not to act on it.
// What the call touches counts before where the agent stands, so an agent started above a repository is guarded in it.
func (h *Hook) enter(c *call) bool {
	try := func(dir string) bool {
		for os.Chdir(dir) != nil && dir != filepath.Dir(dir) { // a file's directory need not exist yet
			dir = filepath.Dir(dir)
		}
		return h.Installed()
	}
	if slices.ContainsFunc(c.files, func(file *engine.Action) bool { return try(filepath.Dir(file.Facts["path"])) }) ||
		try(c.workDir) || c.Dir != c.workDir && try(c.Dir) || slices.ContainsFunc(visited(c.script, c.workDir), try) {
		return true
	}
	try(c.workDir)
	return h.Everywhere
}

// visited returns the other directories in which a script runs a command or changes a file.
func visited(script, start string) []string {
	var dirs []string
	add := func(dir string) {
		if shell.Known(dir) && dir != start && len(dirs) < 100 && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	// Of a script that is over a limit, the part that was walked has to do.
	_, _ = shell.Walk(script, shell.Options{Dir: start, Env: os.Environ(), Visit: func(cmd *shell.Command) error {
		add(cmd.Dir)
		for _, path := range cmd.Writes {
			add(filepath.Dir(path))
		}
		for i, arg := range cmd.Args {
			if gitDir, ok := strings.CutPrefix(arg, "--git-dir="); ok {
				add(cmd.Path(gitDir))
			} else if i > 0 && (cmd.Args[i-1] == "-C" || cmd.Args[i-1] == "--git-dir") {
				add(cmd.Path(arg))
			}
		}
		return nil
	}})
	return dirs
}

// mayRunHooks reports whether a script might have git commit or push. Only plain reading is known not to.
func mayRunHooks(script, dir string) bool {
	const (
		programs   = " : [ basename cat cd cp cut date diff dirname du echo false file grep head jq ls mkdir mv printf pwd realpath rg rm sed sleep sort stat tail test touch tr tree true uniq wc which "
		gitQueries = " add blame branch checkout describe diff fetch grep log ls-files remote restore rev-parse show status switch "
	)
	listed := func(list, word string) bool {
		return !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
	}
	may := false
	_, err := shell.Walk(script, shell.Options{Dir: dir, Env: os.Environ(), Visit: func(cmd *shell.Command) error {
		switch {
		case len(cmd.Args) == 0, listed(programs, cmd.Args[0]):
		case cmd.Args[0] == "git" && len(cmd.Args) > 1 && listed(gitQueries, cmd.Args[1]):
		case cmd.Args[0] == "find" && !strings.Contains(script, "-exec") && !strings.Contains(script, "-ok"):
		default:
			may = true
		}
		return nil
	}})
	return may || err != nil
}
