package defaults

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin"
)

func bypassesHooks(a *engine.Action) engine.Truth {
	if a.Kind != engine.Exec {
		return engine.TruthOf(changesGuard(a, a.Facts["path"]))
	}
	// Steer sets all but the first itself, to tell its later checks what is logged or proven.
	forged := slices.ContainsFunc([]string{engine.SkipVar, "STEER_LOGGED", "STEER_WARNED", "STEER_PROVEN"}, func(name string) bool {
		value := a.Command.Getenv(name)
		return value != "" && value != a.Check.Getenv(name)
	})
	return engine.TruthOf(forged || gitplugin.SkipsHooks(a) || loosensSteer(a) || writesSwitch(a))
}

// changesGuard reports whether changing a path, or what a link there leads to, changes what guards the repository.
func changesGuard(a *engine.Action, path string) bool {
	removes := slices.Contains([]string{"rm", "grm", "mv", "trash", "unlink"}, a.Program())
	paths := []string{path}
	if shell.Known(path) {
		// Removing a link leaves its target alone.
		paths = append(paths, filepath.Join(physical(filepath.Dir(path)), filepath.Base(path)))
		if !removes {
			paths = append(paths, physical(path))
		}
	}
	return slices.ContainsFunc(slices.Compact(paths), func(path string) bool {
		return isGuardFile(a, path) || unwires(a, path) || removes && holdsGuard(a, path)
	})
}

// holdsGuard reports whether a directory outside the project has steer's data or an agent's wiring below it.
func holdsGuard(a *engine.Action, dir string) bool {
	if !shell.Known(dir) || shell.Within(dir, a.Check.Engine.Config.Project.Root) || a.Command.Stat(dir) != shell.Directory {
		return false
	}
	data, err := config.DataDir()
	return err == nil && shell.Within(data, dir) && a.Command.Stat(data) == shell.Directory || holdsWiring(dir)
}

// loosensSteer reports whether the command approves a config or removes steer.
// `steer install` counts only when there is a config for it to approve.
func loosensSteer(a *engine.Action) bool {
	args := a.Command.Args
	if a.Program() == "go" && len(args) > 3 && args[1] == "run" && strings.HasPrefix(filepath.Base(args[2])+"@", "steer@") {
		args = args[2:]
	} else if a.Program() != "steer" {
		return false
	}
	words := slices.DeleteFunc(slices.Clone(args[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
	if len(words) == 0 || a.Line().Has("help", "h") {
		return false
	}
	if words[0] != "install" {
		return words[0] == "trust" || words[0] == "uninstall"
	}
	cfg := a.Check.Engine.Config
	elsewhere := !shell.Within(physical(a.Dir), cfg.Project.Root)
	return cfg.Pending != nil || slices.ContainsFunc([]string{"yaml", "yml", "toml", "json"}, func(ext string) bool {
		name := ".steer." + ext
		return a.Command.Changed(filepath.Join(cfg.Project.Root, name)) || elsewhere && a.Command.Stat(name) != shell.Absent
	})
}

// isGuardFile reports whether a path is a git hook, a repository's git config, or one of steer's own files.
// Letter case does not count, since it does not on macOS.
func isGuardFile(a *engine.Action, path string) bool {
	if path = strings.ToLower(path); strings.HasSuffix(path, ".sample") {
		return false
	}
	inGitDir := func(rest string) bool {
		first, _, _ := strings.Cut(rest, "/")
		if first == "modules" || first == "worktrees" {
			return strings.Contains(rest, "/hooks/") && !strings.Contains(rest, "/refs/") || strings.HasSuffix(rest, "/config.worktree")
		}
		return first == "hooks" || first == "steer" || rest == "config" || rest == "config.worktree"
	}
	if _, rest, ok := strings.Cut(path, "/.git/"); ok && inGitDir(rest) {
		return true
	}
	if common := a.Check.Engine.Config.Project.ID; common != "" {
		if rest, ok := strings.CutPrefix(path, strings.ToLower(common)+"/"); ok && inGitDir(rest) {
			return true
		}
	}
	return slices.ContainsFunc([]func() (string, error){config.DataDir, config.UserDir, config.StateDir}, func(own func() (string, error)) bool {
		dir, err := own()
		return err == nil && shell.Within(path, strings.ToLower(dir))
	})
}
