package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call walks a simple command.
func (w *walker) call(sc scope, s state, call *syntax.CallExpr, seq int) flow {
	if script, ok := negatedSubshell(call); ok {
		return w.script(sc.deeper(), paths{s}, script)
	}
	e := &evaluation{w: w, state: s}
	for _, word := range call.Args {
		e.add(sc, word)
	}
	args := e.fields(call.Args)
	outer := e.state.vars
	for _, a := range call.Assigns {
		if e.assign(sc, a); len(args) > 0 && a.Name != nil {
			e.state = e.state.export(a.Name.Value, w.lookup(e.state, a.Name.Value).String())
		}
	}
	if len(args) == 0 {
		if len(e.outputs) > 0 {
			return e.state.end(Presumed)
		}
		return e.state.end(Succeeds)
	}

	end := w.dispatch(sc, e, call, args, seq)
	if len(call.Assigns) == 0 {
		return end
	}
	return end.each(func(t state) state {
		for _, a := range call.Assigns {
			if a.Name != nil {
				t = t.mark(a.Name.Value, outer.get(a.Name.Value))
			}
		}
		return t
	})
}

// negatedSubshell recognises `!(cmd)`, which the parser takes for an extended glob.
func negatedSubshell(call *syntax.CallExpr) (script string, ok bool) {
	if len(call.Args) == 0 {
		return "", false
	}
	glob, ok := call.Args[0].Parts[0].(*syntax.ExtGlob)
	if !ok || glob.Op != syntax.GlobExcept {
		return "", false
	}
	return "! (" + glob.Pattern.Value + "\n)", true
}

// dispatch looks the first word up as bash does: alias, function, builtin, program.
func (w *walker) dispatch(sc scope, e *evaluation, call *syntax.CallExpr, args []string, seq int) flow {
	s, name := e.state, args[0]
	if alias := s.vars.get(aliasKey + call.Args[0].Lit()); alias != "" && !slices.Contains(sc.calls, aliasKey+name) {
		inner := sc.deeper()
		inner.calls = append(slices.Clip(sc.calls), aliasKey+name)
		for _, arg := range args[1:] {
			alias += " " + quote(arg)
		}
		// Whether aliases are expanded depends on the shell and its options, so both readings are walked.
		return w.script(inner, paths{s}, alias).join(w.run(w.newCommand(sc, s.at(ruledOut), args, seq)))
	}
	if index := s.vars.get(funcKey + name); index != "" {
		if end := w.function(sc, s, index, args); index != Unknown {
			return end
		}
	}
	c := w.newCommand(sc, s, args, seq)
	if name == "[" || name == "test" {
		w.visit(c)
		if name == "[" && len(args) > 1 {
			args = args[:len(args)-1]
		}
		return e.decide(test(args[1:]), nil)
	}
	if slices.ContainsFunc(args, hasGlob) {
		c.quoted = quotedWords(e, call.Args)
	}
	return w.run(c)
}

// quotedWords returns the words whose pattern characters are all written inside quotes.
func quotedWords(e *evaluation, words []*syntax.Word) []string {
	var quoted []string
	for _, word := range words {
		inside, outside := false, false
		for _, part := range word.Parts {
			switch part := part.(type) {
			case *syntax.SglQuoted:
				inside = inside || hasGlob(part.Value)
			case *syntax.DblQuoted:
				inside = inside || slices.ContainsFunc(part.Parts, func(part syntax.WordPart) bool {
					lit, ok := part.(*syntax.Lit)
					return ok && hasGlob(lit.Value)
				})
			case *syntax.Lit:
				inside = inside || strings.Contains(part.Value, `\*`)
				outside = outside || hasGlob(strings.ReplaceAll(part.Value, `\*`, ""))
			}
		}
		if inside && !outside {
			quoted = append(quoted, e.fields([]*syntax.Word{word})...)
		}
	}
	return quoted
}

// run reports a builtin or a program, and walks whatever that runs in turn.
func (w *walker) run(c *Command) flow {
	if end, ok := w.builtin(c); ok {
		return end
	}
	c.unwrap()
	c.changeFiles()
	c.predict()
	w.visit(c)
	if !c.inert && !c.Wraps {
		w.disturbed = true
	}
	return w.finish(c)
}

func (w *walker) finish(c *Command) flow {
	s := c.after
	for _, n := range c.nested {
		end := w.nest(c, s, n)
		if n.Tail || n.Sourced {
			return end
		}
		before := s.odds
		s = end.settle().one()
		s.odds = before
	}
	failed := c.before
	if c.sc.capture {
		out := Unknown
		if c.printed != nil {
			out = *c.printed
		}
		w.spend(len(s.out) + len(out))
		if Known(out) || !strings.HasSuffix(s.out, Unknown) {
			s.out += out
		}
		failed.out = s.out
	}
	return c.outcome.between(paths{s}, paths{failed})
}

func (w *walker) nest(c *Command, s state, n Nested) flow {
	w.step(1)
	sc := c.sc.deeper()
	if n.Origin != "" {
		sc.origin = n.Origin
	}
	if n.consumesStdin {
		sc.stdin = Unknown
	}
	if n.Sourced {
		return w.source(sc, s, n)
	}
	sc.wrappers = append(slices.Clip(sc.wrappers), c.Name)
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
			inner := w.newCommand(sc, s, n.Args, w.seq)
			inner.quoted = c.quoted
			return w.run(inner)
		}
		sc.zsh = n.zsh
		return w.script(sc, paths{w.forChild(s).withParams(n.Args)}, n.Script)
	})
}

func (w *walker) source(sc scope, s state, n Nested) flow {
	var returns flow
	sc.returns = &returns
	if len(n.Args) < 2 {
		return w.script(sc, paths{s}, n.Script).join(returns)
	}
	end := w.script(sc, paths{s.mark("@", joinArray(n.Args[1:]))}, n.Script)
	return end.join(returns).each(func(t state) state { return t.mark("@", s.vars.get("@")) })
}
