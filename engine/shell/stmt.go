package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

func (w *walker) stmts(sc scope, in paths, list []*syntax.Stmt) flow {
	if len(list) == 0 {
		return in.end(Succeeds)
	}
	end := w.stmt(sc, in, list[0])
	for _, stmt := range list[1:] {
		end = w.stmt(sc, end.settle(), stmt)
	}
	return end
}

// fanOut walks something once for each state, and joins the results.
func fanOut(in paths, walk func(state) flow) flow {
	end := walk(in[0])
	for _, s := range in[1:] {
		end = end.join(walk(s))
	}
	return end
}

func (w *walker) stmt(sc scope, in paths, stmt *syntax.Stmt) flow {
	if stmt.Background || stmt.Disown {
		plain := *stmt
		plain.Background, plain.Disown, sc.background = false, false, true
		return fanOut(in, func(s state) flow { return w.aside(sc, s, &plain).end(Succeeds) })
	}
	var end flow
	if len(stmt.Redirs) == 0 {
		end = w.command(sc, in, stmt.Cmd)
	} else {
		end = fanOut(in, func(s state) flow { return w.redirected(sc, s, stmt) })
	}
	if stmt.Negated {
		return flow{end.fail.tested(), end.ok}
	}
	return end
}

// aside walks statements in a subshell whose exit status nobody looks at.
func (w *walker) aside(sc scope, s state, list ...*syntax.Stmt) state {
	return w.subshell(sc, s, list...).settle().one()
}

func (w *walker) subshell(sc scope, s state, list ...*syntax.Stmt) flow {
	return w.process(sc, s, func(sc scope, s state) flow { return w.stmts(sc, paths{s}, list) })
}

// output walks statements in a subshell and returns what they print.
func (w *walker) output(sc scope, s state, list ...*syntax.Stmt) (state, string) {
	before, odds := s.out, s.odds
	sc.capture, s.out = true, ""
	s = w.aside(sc, s, list...)
	out := s.out
	s.out, s.odds = before, odds
	return s, out
}

func (w *walker) command(sc scope, in paths, cmd syntax.Command) flow {
	w.step(len(in))
	w.seq++
	if _, chain := cmd.(*syntax.BinaryCmd); !chain {
		if sc.nesting++; sc.nesting > maxNesting {
			panic(overLimit("nesting (%d commands inside one another)", maxNesting))
		}
	}
	switch cmd := cmd.(type) {
	case nil:
		return in.end(Succeeds)
	case *syntax.CallExpr:
		seq := w.seq
		return fanOut(in, func(s state) flow { return w.call(sc, s, cmd, seq) })
	case *syntax.DeclClause:
		return fanOut(in, func(s state) flow { return w.declare(sc, s, cmd) })
	case *syntax.BinaryCmd:
		return w.binary(sc, in, cmd)
	case *syntax.Block:
		return w.stmts(sc, in, cmd.Stmts)
	case *syntax.Subshell:
		return fanOut(in, func(s state) flow { return w.subshell(sc, s, cmd.Stmts...) })
	case *syntax.IfClause:
		return w.ifClause(sc, in, cmd)
	case *syntax.CaseClause:
		return w.caseClause(sc, in, cmd)
	case *syntax.WhileClause:
		return w.whileClause(sc, in, cmd)
	case *syntax.ForClause:
		return fanOut(in, func(s state) flow { return w.forClause(sc, s, cmd) })
	case *syntax.RepeatClause:
		return w.repeat(sc, in, cmd.Do, func(p paths) flow { return p.end(Either) })
	case *syntax.TryClause:
		return w.stmts(sc, w.stmts(sc, in, cmd.Try.Stmts).settle(), cmd.Always.Stmts)
	case *syntax.FuncDecl:
		return w.define(sc, in, cmd)
	case *syntax.TimeClause:
		if cmd.Stmt == nil {
			return in.end(Succeeds)
		}
		return w.stmt(sc, in, withoutDashes(cmd.Stmt))
	case *syntax.CoprocClause:
		job := *cmd.Stmt
		job.Background, sc.redirected = true, true
		return w.stmt(sc, in, &job)
	case *syntax.TestClause:
		return fanOut(in, func(s state) flow { return w.testClause(sc, s, cmd) })
	default: // arithmetic
		return in.each(func(s state) state { return w.evaluate(sc, s, cmd).state }).end(Either)
	}
}

// withoutDashes undoes the parser's reading of `time -- cmd` as a command called "--".
func withoutDashes(stmt *syntax.Stmt) *syntax.Stmt {
	plain := *stmt
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		if len(cmd.Args) > 1 && cmd.Args[0].Lit() == "--" {
			plain.Cmd = &syntax.CallExpr{Args: cmd.Args[1:]}
		}
	case *syntax.BinaryCmd:
		plain.Cmd = &syntax.BinaryCmd{Op: cmd.Op, X: withoutDashes(cmd.X), Y: cmd.Y}
	}
	return &plain
}

func (w *walker) binary(sc scope, in paths, cmd *syntax.BinaryCmd) flow {
	switch cmd.Op {
	case syntax.AndStmt:
		left := w.stmt(sc, in, cmd.X)
		return w.stmt(sc, left.ok, cmd.Y).join(flow{fail: left.fail})
	case syntax.OrStmt:
		left := w.stmt(sc, in, cmd.X)
		return w.stmt(sc, left.fail.tested(), cmd.Y).join(flow{ok: left.ok})
	}
	return fanOut(in, func(s state) flow {
		right := sc
		s, right.stdin = w.output(sc, s, cmd.X)
		if sc.zsh { // zsh runs the last stage in the shell itself
			return w.stmt(right, paths{s}, cmd.Y)
		}
		return w.subshell(right, s, cmd.Y)
	})
}

func (w *walker) ifClause(sc scope, in paths, clause *syntax.IfClause) flow {
	var end flow
	for ; clause != nil; clause = clause.Else {
		if len(clause.Cond) == 0 {
			return end.join(w.stmts(sc, in, clause.Then))
		}
		cond := w.stmts(sc, in, clause.Cond)
		end, in = end.join(w.stmts(sc, cond.ok, clause.Then)), cond.fail.tested()
	}
	return end.join(in.end(Succeeds))
}

func (w *walker) caseClause(sc scope, in paths, clause *syntax.CaseClause) flow {
	return fanOut(in, func(s state) flow {
		subject := w.evaluate(sc, s, clause.Word)
		text := subject.literal(clause.Word)
		var end flow
		var fallen paths
		unmatched := paths{subject.state}
		for _, item := range clause.Items {
			entered := fallen
			for _, pattern := range item.Patterns {
				test := fanOut(unmatched, func(s state) flow {
					e := w.evaluate(sc, s, pattern)
					return e.decide(e.matches(text, pattern), subject.names)
				})
				if entered = join(entered, test.ok); item.Op == syntax.Break || item.Op == syntax.Fallthrough {
					unmatched = test.fail
				}
			}
			body := w.stmts(sc, entered, item.Stmts)
			if end, fallen = end.join(body), nil; item.Op != syntax.Break {
				fallen = body.settle()
			}
		}
		return end.join(unmatched.end(Succeeds))
	})
}

func (w *walker) define(sc scope, in paths, decl *syntax.FuncDecl) flow {
	names := decl.Names
	if decl.Name != nil {
		names = []*syntax.Lit{decl.Name}
	}
	if len(names) == 0 { // zsh runs an anonymous function at once
		return w.stmt(sc, in, decl.Body)
	}
	// Looking back a little keeps a definition inside a loop from making every round's state differ.
	recent := max(len(w.bodies)-16, 0)
	index := recent + slices.Index(w.bodies[recent:], decl.Body)
	if index < recent {
		index, w.bodies = len(w.bodies), append(w.bodies, decl.Body)
	}
	return in.each(func(s state) state {
		for _, name := range names {
			s.vars = s.vars.with(funcKey+name.Value, strconv.Itoa(index))
		}
		return s
	}).end(Succeeds)
}
