package gitplugin

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/repo"
)

func commitsAhead(arg *config.Node) engine.Test {
	eq, gt, lt := arg, arg.Get("gt"), arg.Get("lt")
	if arg.Kind == config.Map {
		arg.Entries("eq", "gt", "lt", "wrt", "onUnknown")
		if eq = arg.Get("eq"); eq == nil && gt == nil && lt == nil {
			arg.Problemf("commitsAhead needs at least one of eq, gt and lt")
		}
	}
	least, most := 0, math.MaxInt32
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
		against = v.upstream()
		if against == shell.Unknown && v.disk.Hung() {
			return 0, repo.ErrHung
		}
		if against == shell.Unknown {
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
