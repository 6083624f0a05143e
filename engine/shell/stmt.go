package shell

import (
	"slices"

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
	if len(in) == 1 {
		return end
	}
	all := flow{append(make(paths, 0, 2*len(in)), end.ok...), append(make(paths, 0, 2*len(in)), end.fail...)}
	for _, s := range in[1:] {
		end = walk(s)
		all.ok, all.fail = append(all.ok, end.ok...), append(all.fail, end.fail...)
	}
	return flow{all.ok.reduced(), all.fail.reduced()}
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

// output walks statements in a subshell, and returns what they print and how they end.
func (w *walker) output(sc scope, s state, list ...*syntax.Stmt) (state, string, Outcome) {
	before, odds := s.out, s.odds
	sc.capture, s.out = true, ""
	end := w.subshell(sc, s, list...)
	s = end.settle().one()
	out := s.out
	s.out, s.odds = before, odds
	return s, out, end.outcome()
}

func (w *walker) command(sc scope, in paths, cmd syntax.Command) flow {
	w.step(len(in))
	w.seq++
	sc = sc.inner()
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
		in = in.each(func(s state) state { return w.evaluate(sc, s, cmd.Count).state })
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

// binary walks a list or a pipeline. Either may be thousands long, so it loops over the tree's left edge.
func (w *walker) binary(sc scope, in paths, cmd *syntax.BinaryCmd) flow {
	links := append(make([]*syntax.BinaryCmd, 0, 8), cmd)
	for {
		left := links[len(links)-1].X
		next, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || pipes(next) != pipes(cmd) || left.Negated || len(left.Redirs) > 0 {
			break
		}
		links = append(links, next)
	}
	slices.Reverse(links)
	if pipes(cmd) {
		return fanOut(in, func(s state) flow { return w.pipeline(sc, s, links) })
	}
	end := w.stmt(sc, in, links[0].X)
	for _, link := range links {
		if link.Op == syntax.AndStmt {
			end = w.stmt(sc, end.ok, link.Y).join(flow{fail: end.fail})
		} else {
			end = w.stmt(sc, end.fail.tested(), link.Y).join(flow{ok: end.ok})
		}
	}
	return end
}

func pipes(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

func (w *walker) pipeline(sc scope, s state, links []*syntax.BinaryCmd) flow {
	stage, doubtful := links[0].X, false
	if sc.background && slices.ContainsFunc(links[len(links)-1].Y.Redirs, sendsOutputToFile) {
		sc.redirected = true // the whole job's output ends there
	}
	for _, link := range links {
		var outcome Outcome
		s, sc.stdin, outcome = w.output(sc, s, stage)
		stage, doubtful = link.Y, doubtful || outcome == Either || outcome == Fails
	}
	var end flow
	if sc.zsh { // zsh runs the last stage in the shell itself
		end = w.stmt(sc, paths{s}, stage)
	} else {
		end = w.subshell(sc, s, stage)
	}
	if doubtful && s.vars.get(pipefailKey) != "" {
		end.fail = join(end.fail, end.ok)
	}
	return end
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
				entered, unmatched = join(entered, test.ok), test.fail
			}
			body := w.stmts(sc, entered, item.Stmts)
			fallen = nil
			switch item.Op {
			case syntax.Break:
				end = end.join(body)
			case syntax.Fallthrough:
				fallen = body.settle()
			default: // the later patterns are tried too
				unmatched = join(unmatched, body.settle())
			}
		}
		return end.join(join(unmatched, fallen).end(Succeeds))
	})
}
