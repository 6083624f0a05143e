package shell

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/steer/steer/engine/argv"
)

// builtins are those that change the shell itself.
const builtins = " eval command builtin noglob nocorrect exec source . cd pushd popd exit return break continue read mapfile readarray " +
	"getopts export declare typeset local readonly shift set unset alias unalias trap let printf "

// builtin walks one of the builtins. It reports false if, with these arguments, it is like any program.
func (w *walker) builtin(c *Command) (flow, bool) {
	s, args := c.before, c.Args[1:]
	switch c.Args[0] {
	case "eval":
		return w.eval(c), true
	case "command", "builtin", "noglob", "nocorrect":
		line := builtinLine(args)
		if len(line.Operands) == 0 || line.Has("v", "V") {
			return flow{}, false
		}
		c.sc, c.Args, c.Name = c.sc.inner(), line.Operands, path.Base(line.Operands[0])
		return w.run(c), true
	case "exec":
		line := (&argv.Spec{Flags: "a=", InOrder: true}).Parse(args)
		if len(line.Operands) == 0 {
			if c.Redirected {
				s = s.mark(quietKey, "1")
			}
			return s.end(Succeeds), true
		}
		return leave(c.sc.exits, w.run(c.derive(c.sc.deeper(), s, line.Operands, c.Seq))), true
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
		d := declaration{variant: c.Args[0]}
		c.before = d.words(w, c.sc, s, args)
		c.after = c.before
		return d.report(c), true
	case "shift":
		return w.shift(c), true
	case "set", "unset", "alias", "unalias", "trap", "let":
		if len(args) == 0 { // it prints what is set
			return flow{}, false
		}
		w.step(len(args) / 2)
		c.after = w.configure(c)
	case "printf":
		if len(args) < 3 || args[0] != "-v" {
			return flow{}, false
		}
		if name, _, element := strings.Cut(args[1], "["); element || !syntax.ValidName(name) {
			c.after = w.forgetNames(s, name)
		} else {
			c.after = w.set(s, name, w.printf(args[2:]))
		}
	default:
		return flow{}, false
	}
	return w.visit(c).end(Succeeds), true
}

// builtinLine parses the arguments of a builtin whose flags take no values.
func builtinLine(args []string) argv.Line {
	if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		return *(&argv.Spec{InOrder: true}).Parse(args)
	}
	return argv.Line{Operands: args}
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
			s = w.forget(s, name)
		}
	}
	return s.end(Either)
}
