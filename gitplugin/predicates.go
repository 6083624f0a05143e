package gitplugin

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/repo"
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

// forced reads the flags of a command. pre-push is told none, so there it asks whether the ref would lose something.
func forced(a *engine.Action) engine.Truth {
	old, sent := a.Facts[replacesFact], a.Facts["source"]
	if old == "" || sent == "" {
		return engine.TruthOf(a.Facts["force"] == "true")
	}
	v := viewOf(a)
	if v.disk == nil {
		return engine.Unknown
	}
	_, err := v.disk.Git("merge-base", "--is-ancestor", old, sent)
	if errors.Is(err, repo.ErrHung) {
		return engine.Unknown
	}
	return engine.TruthOf(err != nil || a.Facts["tag"] == "true" && old != sent)
}

func lintURL(pattern *config.Node) {
	if name := strings.Trim(pattern.Text, "^$"); name == "origin" || name == "upstream" {
		pattern.Problemf("remote is matched against origin's URL; for the remote that a push names, use remoteName")
	}
}

func lintBranch(pattern *config.Node) {
	if strings.HasPrefix(strings.TrimPrefix(pattern.Text, "^"), heads) {
		pattern.Problemf("it can never match: write the branch's name without %s", heads)
	}
}

func hardReset(a *engine.Action) engine.Truth {
	if a.Program() != "git" {
		return engine.False
	}
	line := a.Line()
	return engine.TruthOf(subcommand(line) == "reset" && line.Last("hard", "soft", "mixed", "merge", "keep") == "hard")
}

// statusTest makes a boolean leaf that is false, whichever value it asks for, when git fails.
func statusTest(test func(*view, []change) engine.Truth) func(*config.Node) engine.Test {
	return func(arg *config.Node) engine.Test {
		wanted := engine.Boolean(func(a *engine.Action) engine.Truth {
			v := viewOf(a)
			changes, _ := v.status()
			return test(v, changes)
		})(arg)
		return func(a *engine.Action) engine.Truth {
			v := viewOf(a)
			switch _, err := v.status(); {
			case err == nil:
				return wanted(a)
			case errors.Is(err, errUnknown) && !v.outside():
				return engine.Unknown
			}
			return engine.False
		}
	}
}

// outside reports whether the action's directory is known, and known to be in no repository.
func (v *view) outside() bool {
	return !v.known() && v.dir != "" && shell.Known(v.dir) && (v.cmd == nil || v.cmd.Stat(v.dir) == shell.Directory &&
		shell.Known(v.cmd.Getenv("GIT_DIR")))
}

func hasStagedChanges(v *view, changes []change) engine.Truth {
	if slices.ContainsFunc(changes, func(c change) bool { return c.staged }) {
		return engine.True
	}
	if v.written(v.root) && strings.Contains(v.fact(editsFact+v.tree), "stage-") {
		return engine.Unknown
	}
	return engine.False
}

func isClean(v *view, changes []change) engine.Truth {
	if v.written(v.root) {
		return engine.Unknown
	}
	return engine.TruthOf(len(changes) == 0)
}

func commitsAhead(arg *config.Node) engine.Test {
	eq, gt, lt := arg, arg.Get("gt"), arg.Get("lt")
	if arg.Kind == config.Map {
		arg.Entries("eq", "gt", "lt", "wrt", "onUnknown")
		if eq = arg.Get("eq"); eq == nil && gt == nil && lt == nil {
			arg.Problemf("commitsAhead needs at least one of eq, gt and lt")
		}
	}
	least, most := 0, 1<<31-1
	if eq != nil {
		least, most = max(least, eq.Int()), eq.Int()
	}
	if gt != nil {
		least = max(least, gt.Int()+1)
	}
	if lt != nil {
		most = min(most, lt.Int()-1)
	}
	if least > most {
		arg.Problemf("no number of commits fits these bounds, so the rule can never fire")
	}
	against := strings.TrimSpace(arg.Get("wrt").Str())
	return func(a *engine.Action) engine.Truth {
		v := viewOf(a)
		switch count, err := v.ahead(against); {
		case err == nil:
			return engine.TruthOf(least <= count && count <= most)
		case errors.Is(err, errUnknown) && !v.outside(), errors.Is(err, repo.ErrHung):
			return engine.Unknown
		case against != "" && against[0] != '@' && v.disk != nil && !v.disk.HasCommit(against):
			a.Check.Warn("", fmt.Sprintf("commitsAhead is false, because its wrt, %q, names no commit here", against))
		}
		return engine.False
	}
}

// ahead counts the commits of the current branch that a revision, by default its upstream, lacks.
func (v *view) ahead(against string) (int, error) {
	ours := v.tip("HEAD")
	if v.disk == nil || ours.inexact || !shell.Known(ours.base) {
		return 0, errUnknown
	}
	if against == "" || against == "@{upstream}" || against == "@{u}" {
		if against = v.upstream(); against == shell.Unknown && v.disk.Hung() {
			return 0, repo.ErrHung
		} else if against == shell.Unknown {
			return 0, errors.New("there is no upstream")
		}
	}
	theirs := v.tip(against)
	if theirs.inexact || !shell.Known(theirs.base) {
		return 0, errUnknown
	}
	made := len(ours.messages)
	if ours.base == theirs.base && ours.amended == theirs.amended {
		for i := 0; i < min(len(ours.messages), len(theirs.messages)) && ours.messages[i] == theirs.messages[i]; i++ {
			made--
		}
		return made, nil
	}
	if ours.base == "" {
		return made, nil
	}
	if ours.amended {
		ours.base, made = ours.base+"~1", made+1
	}
	out, err := v.disk.Git("rev-list", "--count", "--end-of-options", theirs.base+".."+ours.base, "--")
	if err != nil {
		return 0, err
	}
	count, err := strconv.Atoi(out)
	return count + made, err
}
