package githubplugin

import (
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
)

// track tells the walker what a gh command runs in turn: an alias's command, or the git checkout that changes the branch.
func track(exec *engine.Action) {
	if exec.Program() != "gh" {
		return
	}
	line := exec.Line()
	checkout := func(branch string) {
		args := []string{"git", "checkout", shell.Unknown}
		if branch != "" {
			args = []string{"git", "checkout", "-b", branch, shell.Unknown}
		}
		exec.Command.Run(shell.Nested{Args: args, Origin: "gh " + line.Sub[0] + " " + line.Sub[1]})
	}
	switch {
	case len(line.Spec.Subs) > 0:
		followAlias(exec.Command, line)
	case line.Has("help", "worktree"):
	case line.Is("pr", "checkout"):
		branch, _ := line.Value("branch")
		checkout(branch)
	case line.Is("issue", "develop") && line.Has("checkout"):
		branch, _ := line.Value("name")
		if branch == "" && len(line.Operands) == 1 { // GitHub names it after the issue's number and title
			issue := line.Operands[0]
			branch = issue[strings.LastIndexAny(issue, "/#")+1:] + "-" + shell.Unknown
		}
		checkout(branch)
	case line.Is("pr", "merge") && line.Has("delete-branch") && !line.Has("auto", "repo") && len(line.Operands) == 0:
		checkout("") // the current branch is deleted, so gh leaves it for the base branch
	}
}
