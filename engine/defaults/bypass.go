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
		return engine.TruthOf(isGuardFile(a, a.Facts["path"]))
	}
	skip := a.Command.Getenv(engine.SkipVar)
	return engine.TruthOf(skip != "" && skip != a.Check.Getenv(engine.SkipVar) || gitplugin.SkipsHooks(a) || loosensSteer(a))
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
func isGuardFile(a *engine.Action, path string) bool {
	if strings.HasSuffix(path, ".sample") {
		return false
	}
	inGitDir := func(rest string) bool {
		first, _, _ := strings.Cut(rest, "/")
		return first == "hooks" || first == "steer" || rest == "config"
	}
	if _, rest, ok := strings.Cut(path, "/.git/"); ok && inGitDir(rest) {
		return true
	}
	if common := a.Check.Engine.Config.Project.ID; common != "" && strings.HasPrefix(path, common+"/") && inGitDir(path[len(common)+1:]) {
		return true
	}
	return slices.ContainsFunc([]func() (string, error){config.DataDir, config.UserDir, config.StateDir}, func(own func() (string, error)) bool {
		dir, err := own()
		return err == nil && shell.Within(path, dir)
	})
}
