package gitplugin

import (
	"path"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
)

// protected asks about a push's destination, and for any other action about the current branch.
func protected(a *engine.Action) engine.Truth {
	if a.Kind != Push {
		branch, _ := a.Fact("branch")
		return isProtected(a, branch)
	}
	ref := a.Facts["ref"]
	if branch, ok := strings.CutPrefix(ref, heads); ok {
		return isProtected(a, branch)
	}
	if start, _, partial := strings.Cut(ref, shell.Unknown); partial && strings.HasPrefix(heads, start) {
		return engine.Unknown
	}
	return engine.False
}

// isProtected reports whether a branch matches protectedBranches. A name that is partly unknown,
// such as fix-$(date +%s), is not protected if its known ends rule every glob out.
func isProtected(a *engine.Action, branch string) engine.Truth {
	answer := engine.False
	for _, glob := range a.Check.Engine.ProtectedBranches() {
		if shell.Known(branch) {
			// In a glob, "*" spans slashes too, as it does in a refspec.
			flat := strings.NewReplacer("/", "\x00")
			matched, _ := path.Match(flat.Replace(glob), flat.Replace(branch)) // the engine has checked the glob
			answer = answer.Or(engine.TruthOf(matched && branch != ""))
		} else if mayMatch(glob, branch) {
			answer = engine.Unknown
		}
	}
	return answer
}

func mayMatch(glob, name string) bool {
	const wild = `*?[]\`
	known := strings.Split(name, shell.Unknown)
	start, end := known[0], known[len(known)-1]
	if !strings.ContainsAny(glob, wild) {
		return strings.HasPrefix(glob, start) && strings.HasSuffix(glob, end)
	}
	globStart, globEnd := glob[:strings.IndexAny(glob, wild)], glob[strings.LastIndexAny(glob, wild)+1:]
	return (strings.HasPrefix(start, globStart) || strings.HasPrefix(globStart, start)) &&
		(strings.HasSuffix(end, globEnd) || strings.HasSuffix(globEnd, end))
}
