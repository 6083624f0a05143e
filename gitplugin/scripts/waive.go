package scripts

import (
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin"
)

// Facts that are set once a script has made a repository, and a bare one to push to.
const (
	madeFact = "scripts.made"
	bareFact = "scripts.bare"
)

// trackOwn takes note of a command that was found in the script.
func (s *script) trackOwn(exec *engine.Action) {
	cmd := exec.Command
	if !shell.Known(cmd.Name) {
		s.leaveUndecided()
	}
	if cmd.Name != "git" {
		return
	}
	switch line := exec.Line(); {
	case line.Is("init") || line.Is("clone"):
		if cmd.Set(madeFact, "1"); line.Has("bare") {
			cmd.Set(bareFact, "1")
		}
	case len(line.Sub) == 0 && !shell.Known(line.Operand(0)):
		s.leaveUndecided()
	}
}

// waive keeps the rules from blocking what a script is not seen to do, or does to a repository of its own.
// A shell script is otherwise judged as if it were typed. Other code is read too loosely to be blocked in doubt.
func waive(a *engine.Action, inDoubt bool) string {
	s := scriptAround(a)
	if s == nil || a.Kind == Run {
		return ""
	}
	switch elsewhere := a.Program() == "git" && gitplugin.Repo(a) == nil; {
	case a.Command.RuledOut():
		return "the script does not take this path"
	case elsewhere && inScratchRepository(a):
		return "the script makes this repository itself"
	case s.language == 0:
		return ""
	case inDoubt, elsewhere && s.scratch && !shell.Known(a.Dir+globalDirs(a)):
		s.leaveUndecided()
		return "this depends on something that is only known at run time"
	}
	return ""
}

// inScratchRepository reports whether a script has made the repository, and for a push also somewhere to push to.
func inScratchRepository(a *engine.Action) bool {
	if a.Line().Is("push") {
		return a.Command.Fact(bareFact) != ""
	}
	return a.Command.Fact(madeFact) != ""
}

// globalDirs returns the values of git's own flags, such as -C, run together.
func globalDirs(a *engine.Action) string {
	var values strings.Builder
	for _, flag := range a.Line().Global {
		if !flag.Is("c") {
			values.WriteString(flag.Value)
		}
	}
	return values.String()
}
