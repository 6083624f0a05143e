package convert

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/gitplugin/repo"
)

// findLintStaged returns the repository's lint-staged configs, of which a monorepo has several, with the given one
// if that is not nil. It returns none if one is JavaScript and none is given, since lint-staged then has to stay.
func findLintStaged(given *config.File, root string) ([]*config.File, error) {
	var files []*config.File
	var own string
	if given != nil {
		if tasksOf(given) == nil {
			return nil, fmt.Errorf("%s has no lint-staged key", given.Path)
		}
		own, _ = filepath.Abs(given.Path) // at worst it is found again below, and its jobs come twice
		own, _ = filepath.EvalSymlinks(own)
		files = append(files, given)
	}
	r, err := repo.Find(root, "", "")
	if err != nil {
		return nil, err
	}
	names, err := r.Git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--",
		":(glob)**/package.json", ":(glob)**/package.y*ml", ":(glob)**/.lintstagedrc*", ":(glob)**/lint-staged.config.*", ":(glob,exclude)**/node_modules/**")
	if err != nil {
		return nil, err
	}
	for _, name := range strings.FieldsFunc(names, func(r rune) bool { return r == 0 }) {
		switch name = filepath.Join(root, name); {
		case name == own:
		case slices.Contains([]string{".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"}, filepath.Ext(name)):
			if given == nil {
				return nil, nil
			}
		case slices.Contains([]string{".json", ".yaml", ".yml", ".lintstagedrc"}, filepath.Ext(name)):
			file, err := parse(name)
			// A package's manifest may be a test's fixture, and broken on purpose.
			if err != nil && (!isManifest(name) || filepath.Dir(name) == root) {
				return nil, err
			}
			if err == nil && tasksOf(file) != nil {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func isManifest(name string) bool { return strings.HasPrefix(filepath.Base(name), "package.") }

func tasksOf(file *config.File) *config.Node {
	if isManifest(file.Path) {
		return file.Get("lint-staged")
	}
	return file.Root
}

// lintStaged makes a fixer of every task, because lint-staged stages whatever a task changes.
// A file belongs to the nearest of all the configs.
func (s *jobSet) lintStaged(file *config.File, all []*config.File) {
	dirOf := func(file *config.File) string {
		dir, _ := path.Split("/" + s.fromTop(file.Path))
		return dir
	}
	var nested []string
	for _, other := range all {
		if below, ok := strings.CutPrefix(dirOf(other), dirOf(file)); ok && below != "" {
			nested = append(nested, "/"+below)
		}
	}
	root := strings.Trim(dirOf(file), "/")
	for _, entry := range inFileOrder(tasksOf(file)) {
		glob, exclude, ok := micromatch(entry.Name())
		if !ok || entry.Kind == config.Map {
			s.leavef("%s: the tasks for %s, since steer cannot read that as a glob and its commands", s.fromTop(file.Path), entry.Name())
			continue
		}
		for _, item := range entry.List() {
			for _, command := range item.Strings() { // an inner list is run side by side
				if command = strings.TrimSpace(command); command != "git add" && command != "" {
					s.add("pre-commit", job{Root: root, Glob: glob, Exclude: slices.Concat(exclude, nested), Run: command + " {files}", Fix: true})
				}
			}
		}
	}
}

// micromatch rewrites a pattern of lint-staged, with the extended forms that braces or an exclusion can express.
func micromatch(pattern string) (glob, exclude []string, ok bool) {
	braces := func(text string) string {
		return regexp.MustCompile(`[@+?]?\([^()]*\)`).ReplaceAllStringFunc(text, func(group string) string {
			sign, choices, _ := strings.Cut(strings.TrimSuffix(group, ")"), "(")
			if sign == "?" {
				choices = "|" + choices
			}
			if !strings.Contains(choices, "|") {
				return choices
			}
			return "{" + strings.ReplaceAll(choices, "|", ",") + "}"
		})
	}
	before, after, negated := strings.Cut(pattern, "!(")
	inner, rest, _ := strings.Cut(after, ")")
	switch {
	case strings.Contains(pattern, "*(") || strings.HasPrefix(pattern, "../") || strings.Contains(rest, "!(") || strings.Contains(inner, "("):
		return nil, nil, false
	case negated:
		glob, exclude = []string{braces(before + "*" + rest)}, []string{braces(before + "(" + inner + ")" + rest)}
	case strings.HasPrefix(pattern, "!"):
		exclude = []string{braces(pattern[1:])}
	default:
		glob = []string{braces(pattern)}
	}
	return glob, exclude, !strings.ContainsAny(strings.Join(slices.Concat(glob, exclude), ""), "()")
}
