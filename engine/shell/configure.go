package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/steer/steer/engine/argv"
)

// configure applies the builtins that only change variables, options, aliases and traps.
func (w *walker) configure(c *Command) state {
	s, name, args := c.before, c.Args[0], c.Args[1:]
	switch name {
	case "set":
		return setOptions(s, args, c.loose)
	case "let":
		return w.forgetNames(s, strings.Join(args, " "))
	}
	line := builtinLine(args)
	if name == "trap" {
		return w.trap(s, line.Operands)
	}
	for _, arg := range line.Operands {
		key, value, assigned := strings.Cut(arg, "=")
		switch {
		case name == "alias" && assigned:
			s = w.defined(s, aliasKey+key, value)
		case name == "unalias":
			s = s.mark(aliasKey+key, "")
		case name == "unset":
			s = w.unset(s, arg, &line)
		}
	}
	return s
}

// trap adds to the traps and never takes one away, since a signal can come at any time.
func (w *walker) trap(s state, operands []string) state {
	old := s.vars.get(trapKey)
	if len(operands) < 2 || operands[0] == "-" || operands[0] == "" || strings.Contains(old+"\n", "\n"+operands[0]+"\n") {
		return s
	}
	w.spend(len(old) + len(operands[0]))
	if old == Unknown {
		return w.defined(s, trapKey, "\n"+operands[0]).mark(trapKey, Unknown)
	}
	return w.defined(s, trapKey, old+"\n"+operands[0])
}

func (w *walker) unset(s state, arg string, line *argv.Line) state {
	name, _, element := strings.Cut(arg, "[")
	if len(w.definitions) > 0 && (line.Has("f") || !line.Has("v") && !w.lookup(s, name).Set) {
		s = s.mark(funcKey+name, "").mark(exportFnKey+name, "")
	}
	switch {
	case line.Has("f") || !syntax.ValidName(name):
		return s
	case element:
		return s.mark(name, opaqueArray)
	}
	return s.mark(name, unsetVar)
}

func (w *walker) shift(c *Command) flow {
	s, count := w.visit(c), 1
	var err error
	if len(c.Args) > 1 {
		count, err = strconv.Atoi(c.Args[1])
	}
	params, counted := s.params()
	w.step(len(params) / 16)
	switch {
	case err != nil || count > counted && counted < len(params):
		return s.mark("@", Unknown).end(Either)
	case count < 0 || count > counted:
		return s.end(Fails)
	}
	return s.withParams(params[count:], counted < len(params)).end(Succeeds)
}

func setOptions(s state, args []string, loose bool) state {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--" || arg == "-" && i+1 < len(args):
			return s.withParams(args[i+1:], loose)
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+"):
			return s.withParams(args[i:], loose)
		}
		on, option := strings.Trim(arg[:1], "+"), ""
		if strings.Contains(arg, "o") && i+1 < len(args) {
			i++
			option = args[i]
		}
		if strings.Contains(arg, "a") || option == "allexport" {
			s = s.mark(allExportKey, on)
		}
		if option == "pipefail" {
			s = s.mark(pipefailKey, on)
		}
	}
	return s
}
