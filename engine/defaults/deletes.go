package defaults

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
)

var rmSpec = argv.Spec{Flags: "r|R|recursive f|force i I interactive? d|dir v|verbose one-file-system no-preserve-root preserve-root?"}

// deletes compiles `deletes: root` and `deletes: home`.
func deletes(arg *config.Node) engine.Test {
	root := arg.OneOf("place", "root", "home") == "root"
	return func(a *engine.Action) engine.Truth {
		return engine.TruthOf(slices.ContainsFunc(emptied(a.Command), func(dir string) bool {
			if root {
				return dir == "/"
			}
			return holdsHome(dir, a.Check.Getenv("HOME"))
		}))
	}
}

func holdsHome(dir, home string) bool {
	if home == "" {
		if account, err := user.Current(); err == nil {
			home = account.HomeDir
		}
	}
	if home = physical(filepath.Clean(home)); dir == "/" || !filepath.IsAbs(home) {
		return false
	}
	// Clearing the temporary directory is routine, even with a throwaway home inside it.
	return dir == home || shell.Within(home, dir) && dir != physical(os.TempDir()) && dir != physical("/tmp")
}

// emptied returns the directories that a command removes or empties, with links resolved.
func emptied(cmd *shell.Command) []string {
	if cmd == nil {
		return nil
	}
	var words []string
	if search := parseFind(cmd); search.deletes && !search.filtered {
		words = search.roots
	} else if cmd.Name == "rm" || cmd.Name == "grm" || cmd.Name == "rimraf" {
		if line := rmSpec.Parse(cmd.Args[1:]); line.Has("recursive") || cmd.Name == "rimraf" {
			words = line.Operands
		}
	}
	var dirs []string
	for _, word := range words {
		path := cmd.Path(word)
		if word == "" || !shell.Known(path) {
			continue
		}
		// Without a trailing slash, rm removes a link and not what it points to.
		follows := strings.HasSuffix(word, "/") || strings.HasSuffix(word, ".")
		for cmd.IsGlob(word) && matchesEverything(filepath.Base(path)) {
			path, follows = filepath.Dir(path), true
		}
		paths := []string{path}
		if cmd.IsGlob(word) {
			paths = append(paths, homesMatching(path, cmd.Getenv("HOME"))...)
		}
		for _, path := range paths {
			if follows {
				dirs = append(dirs, physical(path))
			} else {
				dirs = append(dirs, filepath.Join(physical(filepath.Dir(path)), filepath.Base(path)))
			}
		}
	}
	return dirs
}

// homesMatching returns the directories, from home upwards, that a pattern such as /home/a* takes.
func homesMatching(glob, home string) []string {
	var dirs []string
	for dir := filepath.Clean(home); len(dir) > 1; dir = filepath.Dir(dir) {
		if matches(glob, dir) && filepath.Dir(dir) != physical(os.TempDir()) && filepath.Dir(dir) != "/tmp" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// matchesEverything reports whether a pattern takes every visible name, or every hidden one.
func matchesEverything(glob string) bool {
	names := []string{"bin", "etc", "usr", "projects"}
	if strings.HasPrefix(glob, ".") { // only such a pattern takes hidden names
		names = []string{".ssh", ".config", ".bashrc"}
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !matches(glob, name) })
}

func matches(glob, name string) bool {
	matched, _ := filepath.Match(strings.ReplaceAll(glob, "[!", "[^"), name) // the shell takes a bad pattern literally
	return matched
}

func physical(path string) string {
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}
