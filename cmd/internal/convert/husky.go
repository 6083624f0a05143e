package convert

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/hooks"
)

const huskyDir = ".husky"

// husky converts the scripts in dir, which need not exist if there is a lint-staged config. They
// come as a pair, because switching husky off for the sake of the one would silence the other.
func husky(dir string, staged *config.File, e *engine.Engine) (*Result, error) {
	set := newJobSet(e)
	tasks, err := findLintStaged(staged, e.Config.Project.Root)
	if err != nil {
		return nil, err
	}
	called := false
	for _, hook := range hooks.Names() {
		data, err := os.ReadFile(filepath.Join(dir, hook))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		set.Replaces = []string{"husky"}
		text := strings.TrimPrefix(strings.ReplaceAll(string(data), "\r\n", "\n"), "\ufeff")
		if set.script(hook, set.fromTop(filepath.Join(dir, hook)), text, tasks != nil && hook == "pre-commit") {
			called = true
		}
	}
	if called || staged != nil {
		for _, file := range tasks {
			if set.lintStaged(file, tasks); file.Problems() != nil {
				return nil, file.Problems()
			}
		}
		if !called {
			set.leavef("the call of lint-staged, which is not a line of its own in .husky/pre-commit; remove it where it is, or its tasks run twice")
		}
	}
	if staged != nil {
		dir = staged.Path
	}
	return set.finish(dir)
}

// script makes one job of a husky script, so that its lines keep their order.
// If it may, it takes out a plain call of lint-staged, and reports so.
func (s *jobSet) script(hook, file, text string, takeLintStaged bool) (taken bool) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(text), file)
	if err != nil {
		s.leavef("%v", err)
		return false
	}
	var lines []string
	source := func(n syntax.Node) string { return text[n.Pos().Offset():n.End().Offset()] }
	for _, stmt := range parsed.Stmts {
		_, simple := stmt.Cmd.(*syntax.CallExpr)
		words := strings.Fields(s.withScripts(strings.TrimSuffix(source(stmt), ";"), ""))
		switch {
		case simple && strings.Contains(source(stmt), "_/husky.sh"):
		case simple && takeLintStaged && callsLintStaged(words):
			taken = true
		default:
			var line strings.Builder
			_ = syntax.NewPrinter(syntax.Indent(2)).Print(&line, stmt) // a Builder takes any write
			lines = append(lines, strings.TrimSpace(line.String()))
		}
	}
	j := job{Name: hook, Run: strings.Join(lines, "\n")}
	if len(lines) == 1 && !strings.Contains(j.Run, "\n") {
		j.Name = nameFor(j.Run)
	}
	s.isolateStager(hook, &j)
	if strings.Contains(j.Run, "$0") || strings.Contains(j.Run, "${0") { // it finds other files by its own path
		j.Run, taken = "sh -e "+quote(file)+` "$@"`, false
		s.leavef("%s: its text, since it uses $0; the job runs the file, so keep that", file)
	}
	if len(lines) > 0 {
		s.add(hook, j)
	}
	return taken
}

// callsLintStaged reports whether words run lint-staged with no option that changes what its tasks are.
func callsLintStaged(words []string) bool {
	at := slices.IndexFunc(words, func(word string) bool { return path.Base(word) == "lint-staged" })
	if at < 0 || nameFor(strings.Join(words, " ")) != "lint-staged" {
		return false
	}
	harmless := []string{"--", "-q", "--quiet", "-v", "--verbose", "-r", "--relative", "--allow-empty", "--no-stash", "-p", "--concurrent", "--concurrent=false", "false", "true"}
	return !slices.ContainsFunc(words[at+1:], func(word string) bool { return !slices.Contains(harmless, word) })
}

// fromTop returns a path as seen from the top of the work tree.
func (s *jobSet) fromTop(name string) string {
	dir, _ := filepath.Abs(filepath.Dir(name)) // a path that cannot be placed is taken to be at the top
	dir, _ = filepath.EvalSymlinks(dir)
	if rel, err := filepath.Rel(s.engine.Config.Project.Root, dir); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(rel, filepath.Base(name))
	}
	return filepath.Base(name)
}

func quote(word string) string {
	quoted, err := syntax.Quote(word, syntax.LangPOSIX)
	if err != nil {
		return fmt.Sprintf("'%s'", strings.ReplaceAll(word, "'", `'\''`))
	}
	return quoted
}
