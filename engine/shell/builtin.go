package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/steer/steer/engine/argv"
)

// builtin walks the builtins that change the shell itself. It reports false for any other command.
func (w *walker) builtin(c *Command) (flow, bool) {
	s, args := c.before, c.Args[1:]
	switch c.Args[0] {
	case "eval":
		return w.eval(c), true
	case "command", "builtin", "noglob", "nocorrect":
		line := (&argv.Spec{InOrder: true}).Parse(args)
		if len(line.Operands) == 0 || line.Has("v", "V") {
			return flow{}, false
		}
		inner := w.newCommand(c.sc.deeper(), s, line.Operands, c.Seq)
		inner.quoted = c.quoted
		return w.run(inner), true
	case "exec":
		line := (&argv.Spec{Flags: "a=", InOrder: true}).Parse(args)
		if len(line.Operands) == 0 {
			if c.Redirected {
				s = s.mark(quietKey, "1")
			}
			return s.end(Succeeds), true
		}
		inner := w.newCommand(c.sc.deeper(), s, line.Operands, c.Seq)
		inner.quoted = c.quoted
		return leave(c.sc.exits, w.run(inner)), true
	case "source", ".":
		return w.sourceFile(c), true
	case "cd", "pushd", "popd":
		return w.changeDir(c), true
	case "exit":
		return leave(c.sc.exits, w.visit(c).end(status(args))), true
	case "return":
		return leave(cmp.Or(c.sc.returns, c.sc.exits), s.end(status(args))), true
	case "break", "continue":
		return jump(c), true
	case "read", "mapfile", "readarray", "getopts":
		return w.read(c), true
	case "export", "declare", "typeset", "local", "readonly":
		c.before = (&declaration{variant: c.Args[0]}).words(w, c.sc, s, args)
		c.after = c.before
	case "set", "shift", "unset", "alias", "unalias", "trap", "let":
		c.after = configure(s, c.Args[0], args)
	case "printf":
		if len(args) < 3 || args[0] != "-v" {
			return flow{}, false
		}
		c.after = w.set(s, args[1], printf(args[2:]))
	default:
		return flow{}, false
	}
	return w.visit(c).end(Succeeds), true
}

func (w *walker) eval(c *Command) flow {
	args := c.Args[1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	script, s := strings.Join(args, " "), c.before
	if !Known(script) {
		s = s.mark(uncertainKey, "1")
	}
	return w.script(c.sc.deeper(), paths{s}, script)
}

func (w *walker) sourceFile(c *Command) flow {
	c.Print("")
	if len(c.Args) > 1 {
		if c.Stat(c.Args[1]) == Absent && strings.Contains(c.Args[1], "/") {
			c.Expect(Fails)
		}
		c.readScript(c.Args[1], Nested{Args: c.Args[1:], Sourced: true})
	}
	w.visit(c)
	if c.outcome != Fails && (!c.Wraps || !Known(c.nested[0].Script)) {
		c.after = c.after.mark(uncertainKey, "1")
	}
	return w.finish(c)
}

func status(args []string) Outcome {
	if len(args) == 0 || !Known(args[0]) {
		return Either
	}
	return outcomeOf(args[0] == "0")
}

// leave sends paths to the end of the process or function. What follows in the text is ruled out.
func leave(to *flow, end flow) flow {
	*to = to.join(end)
	return end.each(func(s state) state { return s.at(ruledOut) })
}

func jump(c *Command) flow {
	loop, here := c.sc.loop, paths{c.before}
	if loop == nil {
		return here.end(Succeeds)
	}
	if len(c.Args) > 1 {
		for levels, _ := strconv.Atoi(c.Args[1]); levels > 1 && loop.outer != nil; levels-- {
			loop = loop.outer
		}
	}
	if c.Args[0] == "break" {
		loop.breaks = join(loop.breaks, here)
	} else {
		loop.continues = join(loop.continues, here)
	}
	return here.at(ruledOut).end(Either)
}

func (w *walker) read(c *Command) flow {
	line := (&argv.Spec{Flags: "a= d= i= n= N= p= t= u= O= C= c="}).Parse(c.Args[1:])
	if c.Args[0] != "read" {
		line.Operands = c.Args[1:]
	}
	s := w.visit(c)
	for _, name := range append(line.Values("a"), line.Operands...) {
		if syntax.ValidName(name) {
			s = w.set(s, name, Unknown)
		}
	}
	return s.end(Either)
}

// configure applies the builtins that only change variables, options, aliases and traps.
func configure(s state, name string, args []string) state {
	switch name {
	case "set":
		return setOptions(s, args)
	case "shift":
		count, params := 1, s.params()
		if len(args) > 0 {
			count, _ = strconv.Atoi(args[0])
		}
		if count <= 0 || slices.Contains(params[:min(count, len(params))], Unknown) {
			return s.mark("@", Unknown)
		}
		return s.mark("@", joinArray(params[min(count, len(params)):]))
	case "trap":
		if operands := (&argv.Spec{InOrder: true}).Parse(args).Operands; len(operands) > 1 && operands[0] != "-" {
			if old := s.vars.get(trapKey); !strings.Contains(old, operands[0]) {
				return s.mark(trapKey, old+"\n"+operands[0])
			}
		}
		return s
	}
	for _, arg := range args {
		key, value, assigned := strings.Cut(arg, "=")
		switch {
		case name == "alias" && assigned:
			s = s.mark(aliasKey+key, value)
		case name == "unalias":
			s = s.mark(aliasKey+key, "")
		case name == "unset" && args[0] == "-f":
			s = s.mark(funcKey+key, "")
		case name == "unset" && syntax.ValidName(arg):
			s = s.mark(arg, unsetVar)
		case name == "let" && syntax.ValidName(key):
			s = s.mark(key, Unknown)
		}
	}
	return s
}

func setOptions(s state, args []string) state {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--" || arg == "-":
			return s.mark("@", joinArray(args[i+1:]))
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+"):
			return s.mark("@", joinArray(args[i:]))
		case strings.HasSuffix(arg, "o"):
			i++
		case arg == "+a":
			s = s.mark(allExportKey, "")
		case strings.Contains(arg, "a"):
			s = s.mark(allExportKey, "1")
		}
	}
	return s
}

func (w *walker) changeDir(c *Command) flow {
	s := w.visit(c)
	line := (&argv.Spec{InOrder: true}).Parse(c.Args[1:])
	target, stack := line.Operand(0), splitArray(s.vars.get(dirsKey))
	switch verb := c.Args[0]; {
	case verb != "cd" && (len(line.Flags) > 0 || strings.HasPrefix(target, "+")):
		target, stack = Unknown, []string{Unknown}
	case verb != "cd" && len(line.Operands) == 0:
		if len(stack) == 0 {
			return s.end(Fails)
		}
		if target = stack[0]; target != Unknown {
			stack = stack[1:]
		}
	case len(line.Operands) == 0:
		target = w.lookup(s, "HOME").Str
	case target == "-":
		target = cmp.Or(w.lookup(s, "OLDPWD").Str, Unknown)
	}
	if c.Args[0] == "pushd" {
		stack = append([]string{s.dir}, stack...)
	}

	dir, outcome := Resolve(s.dir, target), Presumed
	switch kind := w.stat(s, dir); {
	case kind == Directory:
		if outcome = Succeeds; line.Has("P") {
			physical, _ := filepath.EvalSymlinks(dir)
			dir = cmp.Or(physical, dir)
		}
	case hasGlob(target) || c.Getenv("CDPATH") != "" && !filepath.IsAbs(target):
		dir = Unknown
	case kind != Uncertain:
		outcome = Fails
	}
	moved := w.set(s, "OLDPWD", s.dir).mark(dirsKey, joinArray(stack))
	moved.dir = dir
	return outcome.between(paths{moved}, paths{s})
}
