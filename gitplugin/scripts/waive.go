package scripts

import (
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin"
)

// Facts about what a script has made.
const (
	madeFact   = "scripts.made"   // a repository
	bareFact   = "scripts.bare"   // a bare one, to push to
	clonedFact = "scripts.cloned" // a clone from a server, whose pushes are real
	namedFact  = "scripts.named"  // a tag or a branch whose name is only known at run time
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
		cmd.Set(madeFact, "1")
		if line.Is("clone") && onServer(line.Operand(0)) {
			cmd.Set(clonedFact, "1")
		} else if line.Has("bare") {
			cmd.Set(bareFact, "1")
		}
	case !shell.Known(newName(line)):
		cmd.Set(namedFact, "1")
	case len(line.Sub) == 0 && !shell.Known(line.Operand(0)):
		s.leaveUndecided()
	}
}

// onServer reports whether a repository's address is a URL or host:path, and so not on this machine's disk.
func onServer(address string) bool {
	host, _, found := strings.Cut(address, ":")
	return found && host != "file" && !strings.Contains(host, "/")
}

// newName returns the name of the tag that a git command makes, or of the new branch that it switches to.
func newName(line *argv.Line) string {
	switch {
	case line.Is("tag") && !line.Has("list", "delete", "verify"):
		return line.Operand(0)
	case line.Is("checkout"), line.Is("switch"):
		name, _ := line.Value(line.Last("b", "create"))
		return name
	}
	return ""
}

// waive keeps the rules from blocking what a script is not seen to do, or does to a repository of its own.
// A shell script is otherwise judged as if it were typed, but for the names that it makes up.
// Other code is read too loosely to be blocked in doubt.
func waive(a *engine.Action, inDoubt bool) string {
	s := scriptAround(a)
	if s == nil || a.Kind == runKind {
		return ""
	}
	switch elsewhere := a.Program() == "git" && gitplugin.Repo(a) == nil; {
	case a.Command.RuledOut():
		return "the script does not take this path"
	case elsewhere && inScratchRepository(a):
		return "the script makes this repository itself"
	case s.language == 0 && (!inDoubt || !usesNewName(a)):
		return ""
	case inDoubt, elsewhere && s.scratch && !shell.Known(a.Dir+globalDirs(a)) && !pushesToServer(a):
		s.leaveUndecided()
		return "this depends on something that is only known at run time"
	}
	return ""
}

// usesNewName reports whether a commit or a push follows the making of a tag or branch with an unknown name.
func usesNewName(a *engine.Action) bool {
	return (a.Kind == gitplugin.Commit || a.Kind == gitplugin.Push) && a.Command.Fact(namedFact) != ""
}

func pushesToServer(a *engine.Action) bool {
	return a.Line().Is("push") && a.Command.Fact(clonedFact) != ""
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
