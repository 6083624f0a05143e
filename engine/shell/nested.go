package shell

import (
	"slices"
	"strings"
)

// Nested is a command or script that a program runs.
type Nested struct {
	Args   []string // a command; or, with Script, $0, $1 and so on
	Script string
	Dir    string   // "" for the program's own
	Env    []string // NAME=VALUE to set, NAME to unset, "" to clear
	Origin string   // where the text came from, such as a file's name

	// Tail says that the program ends as the nested command does: with its output and exit status.
	Tail bool
	// Sourced runs Script in the calling shell, where it can change directory and variables. It implies Tail.
	Sourced bool

	zsh, consumesStdin, background, timed bool
}

// nest walks what c runs, in a process of its own unless it is sourced.
func (w *walker) nest(c *Command, s state, n Nested) flow {
	w.step(2 + len(n.Env))
	sc := c.sc.deeper()
	if n.Origin != "" {
		sc.origin = n.Origin
		w.allowFor(n)
	}
	if n.consumesStdin {
		sc.stdin = Unknown
	}
	if n.Sourced {
		return w.source(sc, s, n, c.loose)
	}
	sc.wrappers = append(slices.Clip(sc.wrappers), c.Name)
	sc.timed = sc.timed || n.timed
	sc.background, sc.calls, sc.returns = sc.background || n.background, nil, nil
	return w.process(sc, s, func(sc scope, s state) flow {
		if n.Dir != "" {
			s.dir = Resolve(s.dir, n.Dir)
		}
		for _, change := range n.Env {
			switch name, value, assigned := strings.Cut(change, "="); {
			case change == "":
				s.vars = table{}.with(clearedKey, "1")
			case assigned:
				s = s.export(name, value)
			default:
				s = s.mark(name, unsetVar)
			}
		}
		if n.Script == "" && len(n.Args) > 0 {
			w.seq++
			return w.run(c.derive(sc, s, n.Args, w.seq))
		}
		sc.zsh = n.zsh
		return w.script(sc, paths{w.forChild(s).started(n.Args, c.loose)}, n.Script)
	})
}

func (w *walker) source(sc scope, s state, n Nested, loose bool) flow {
	var returns flow
	sc.returns = &returns
	if len(n.Args) < 2 {
		return w.script(sc, paths{s}, n.Script).join(returns)
	}
	end := w.script(sc, paths{s.withParams(n.Args[1:], loose)}, n.Script)
	return end.join(returns).each(func(t state) state { return t.mark("@", s.vars.get("@")) })
}
