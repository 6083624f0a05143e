package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// jumps collects the paths that leave one pass of a loop early.
type jumps struct {
	breaks, continues paths
	outer             *jumps
}

// pass walks a loop body once, and returns the paths that go round again and those that break out.
func (w *walker) pass(sc scope, in paths, body []*syntax.Stmt) (again, broken paths) {
	w.step(len(in))
	sc = sc.own()
	sc.loop = &jumps{outer: sc.loop}
	end := w.stmts(sc, in, body).settle()
	return join(end, sc.loop.continues), sc.loop.breaks
}

// repeat walks a loop until another pass would show nothing new. From the third pass on,
// whatever keeps changing is Unknown.
func (w *walker) repeat(sc scope, in paths, body []*syntax.Stmt, condition func(paths) flow) flow {
	var seen, done paths
	for round := range maxRounds {
		seen = join(seen, in)
		test := condition(in)
		again, broken := w.pass(sc, test.ok, body)
		done = join(done, join(test.fail.tested(), broken))
		if round > 0 {
			again = paths{join(in, again).one()}
		}
		in = again.without(func(s state) bool { return s.odds == ruledOut || slices.ContainsFunc(seen, s.same) })
		if len(in) == 0 {
			break
		}
	}
	return done.end(Presumed)
}

func (w *walker) whileClause(sc scope, in paths, clause *syntax.WhileClause) flow {
	return w.repeat(sc, in, clause.Do, func(p paths) flow {
		test := w.stmts(sc, p, clause.Cond)
		if clause.Until {
			return flow{test.fail.tested(), test.ok}
		}
		return test
	})
}

func (w *walker) forClause(sc scope, s state, clause *syntax.ForClause) flow {
	iter, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		return w.repeat(sc, paths{w.evaluate(sc, s, clause.Loop).state}, clause.Do, func(p paths) flow { return p.end(Either) })
	}
	items, _ := s.params()
	if iter.InPos.IsValid() || iter.Lparen.IsValid() {
		e := &evaluation{w: w, state: s}
		items = e.fields(sc, iter.Items...)
		for _, item := range items[:min(len(items), sc.unroll)] {
			if hasGlob(item) && !slices.Contains(e.quoted, item) {
				sc = sc.own()
				sc.patterns = append(slices.Clip(sc.patterns), item)
			}
		}
		s = e.state
	}
	w.step(len(items) / 16)
	names := iter.Names // zsh takes several items at a time
	if iter.Name != nil {
		names = []*syntax.Lit{iter.Name}
	}
	assign := func(p paths, item string) paths {
		return p.each(func(s state) state {
			for _, name := range names {
				s = w.set(s, name.Value, item)
			}
			return s
		})
	}
	counting := len(items) > 8 && !slices.ContainsFunc(items, func(item string) bool { return strings.Trim(item, "0123456789") != "" })
	if len(items) == 0 || len(items) > sc.unroll || counting || len(names) > 1 {
		return w.repeat(sc, paths{s}, clause.Do, func(p paths) flow { return flow{assign(p, Unknown), p} })
	}

	sc = sc.own()
	sc.unroll /= len(items)
	in := paths{s}
	var done paths
	for _, item := range items {
		if w.steps < maxSteps/2 { // better a vague answer than none
			in = w.repeat(sc, in, clause.Do, func(p paths) flow { return flow{assign(p, Unknown), p} }).ok
			break
		}
		if !Known(item) || hasGlob(item) || clause.Select { // it stands for any number of items
			in = w.repeat(sc, in, clause.Do, func(p paths) flow { return flow{assign(p, item), p} }).ok
			continue
		}
		again, broken := w.pass(sc, assign(in, item), clause.Do)
		in, done = again, join(done, broken)
	}
	return join(in, done).end(Presumed)
}
