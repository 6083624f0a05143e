package gitplugin

import (
	"errors"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/repo"
)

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
