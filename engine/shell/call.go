package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call walks a simple command.
func (w *walker) call(sc scope, s state, call *syntax.CallExpr, seq int) flow {
	e := &evaluation{w: w, state: s}
	return w.invoke(sc, e, call, e.arguments(sc, call), seq)
}

func (e *evaluation) arguments(sc scope, call *syntax.CallExpr) []string {
	if _, ok := negatedSubshell(call); ok {
		return nil
	}
	args := e.fields(sc, call.Args...)
	slices.Sort(e.quoted)
	return args
}

// invoke walks a simple command whose words have been expanded.
func (w *walker) invoke(sc scope, e *evaluation, call *syntax.CallExpr, args []string, seq int) flow {
	if script, ok := negatedSubshell(call); ok {
		return w.script(sc.deeper(), paths{e.state}, script)
	}
	outer := e.state.vars
	w.step(len(call.Assigns) / 2)
	for _, node := range call.Assigns {
		a := e.assignment(sc, node)
		e.state = w.assign(e.state, a)
		if len(args) > 0 && a.Name != nil {
			e.state = e.state.export(a.Name.Value, w.lookup(e.state, a.Name.Value).String())
		}
	}
	if len(args) == 0 {
		if len(e.outputs) > 0 {
			return e.state.end(e.outcome)
		}
		return e.state.end(Succeeds)
	}

	end := w.dispatch(sc, e, call.Args[0].Lit(), args, seq)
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
func (w *walker) dispatch(sc scope, e *evaluation, written string, args []string, seq int) flow {
	var end flow
	s := e.state
	if len(w.definitions) > 0 {
		// Whether aliases are expanded depends on the shell and its options, so both readings are walked.
		if texts, sure := w.meanings(s, aliasKey+written); len(texts) > 0 && !slices.Contains(sc.calls, aliasKey+args[0]) {
			for _, text := range texts {
				end = end.join(w.alias(sc, s, text, args))
			}
			if sure {
				s = s.at(ruledOut)
			}
		}
		indexes, sure := w.meanings(s, funcKey+args[0])
		for _, index := range indexes {
			end = end.join(w.function(sc, s, w.body(index), args, e.loose))
		}
		if sure && len(indexes) > 0 {
			return end
		}
	}
	c := w.newCommand(sc, s, args, seq)
	c.quoted, c.loose = e.quoted, e.loose
	if args[0] != "[" && args[0] != "test" {
		return end.join(w.run(c))
	}
	w.visit(c)
	if args[0] == "[" && len(args) > 1 {
		args = args[:len(args)-1]
	}
	return end.join(e.decide(test(args[1:]), nil))
}

// run reports a builtin or a program, and walks whatever that runs in turn.
func (w *walker) run(c *Command) flow {
	if listed(builtins, c.Args[0]) {
		if end, ok := w.builtin(c); ok {
			return end
		}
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
		s.out = w.appendOutput(s.out, out)
		failed.out = s.out
	}
	return c.outcome.between(s, failed)
}

// appendOutput copies text each time, so a script that builds a large file line by line is followed only so far.
func (w *walker) appendOutput(text, more string) string {
	w.step(len(more) / 1024)
	if text == "" || more == "" || more == Unknown && strings.HasSuffix(text, Unknown) {
		return cmp.Or(text, more)
	}
	if w.overCopied(len(text)) {
		text = Unknown
	}
	return text + more
}
