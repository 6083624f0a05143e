package shell

import (
	"cmp"
	"path/filepath"
	"strings"
)

// changeDir walks cd, pushd and popd.
func (w *walker) changeDir(c *Command) flow {
	s := w.visit(c)
	line := builtinLine(c.Args[1:])
	verb, target, stack := c.Args[0], line.Operand(0), splitArray(s.vars.get(dirsKey))
	w.step(len(s.vars.get(dirsKey)) / 256)
	if c.Captured() && !c.sc.zsh && (verb != "cd" || target == "-") {
		s.out = w.appendOutput(s.out, Unknown)
	}
	switch {
	case verb != "cd" && (len(line.Flags) > 0 && !line.Has("q") || strings.HasPrefix(target, "+")):
		target, stack = Unknown, []string{Unknown}
	case verb != "cd" && len(line.Operands) == 0:
		if len(stack) == 0 {
			return s.end(Fails)
		}
		if target = stack[0]; target != Unknown {
			stack = stack[1:]
		} else {
			stack = []string{Unknown}
		}
	case len(line.Operands) == 0:
		target = w.lookup(s, "HOME").Str
	case len(line.Operands) > 1: // bash 5 refuses, bash 3 takes the first, and zsh edits the current directory's name
		target = Unknown
	case target == "-":
		target = cmp.Or(w.lookup(s, "OLDPWD").Str, Unknown)
	}
	moved := w.set(s, "OLDPWD", s.dir)
	if verb == "pushd" {
		stack = append([]string{s.dir}, stack...)
	}
	if len(stack) > maxDirs {
		stack = append(stack[:maxDirs-1], Unknown)
	}
	if verb != "cd" {
		moved = moved.mark(dirsKey, joinArray(stack))
	}

	var outcome Outcome
	if moved.dir, outcome = w.destination(c, target); outcome == Succeeds && line.Has("P") {
		physical, _ := filepath.EvalSymlinks(moved.dir)
		moved.dir = cmp.Or(physical, moved.dir)
	}
	return cmp.Or(outcome, c.outcome).between(moved, s)
}

// destination tells where cd takes the shell, and whether it can.
func (w *walker) destination(c *Command, target string) (string, Outcome) {
	dir := c.Path(target)
	kind := c.Stat(dir)
	if through, _, ok := strings.Cut(target, "/.."); ok && through != "" && c.Stat(through) == Absent {
		kind = Absent
	}
	switch {
	case kind == Directory:
		return dir, Succeeds
	case c.IsGlob(target) || w.lookup(c.before, "CDPATH").Str != "" && !filepath.IsAbs(target):
		return Unknown, Presumed
	case kind == Uncertain:
		return dir, Presumed
	}
	return dir, Fails
}
