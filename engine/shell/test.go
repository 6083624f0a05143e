package shell

import (
	"cmp"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

func outcomeOf(ok bool) Outcome {
	if ok {
		return Succeeds
	}
	return Fails
}

func (o Outcome) not() Outcome {
	if o == Succeeds || o == Fails {
		return outcomeOf(o == Fails)
	}
	return o
}

// decide ends a test whose outcome may be known. The side that is ruled out forgets the variables that
// ruled it out, so that `[ -n "$dir" ] && rm -r "$dir"/*` is never read with dir empty.
func (e *evaluation) decide(o Outcome, more []string) flow {
	if o != Succeeds && o != Fails {
		return e.state.end(o)
	}
	doubted := e.state
	for _, names := range [][]string{e.names, more} {
		for _, name := range names {
			if n, err := strconv.Atoi(name); err == nil && n > 0 || name == "#" {
				doubted = doubted.mark("@", Unknown)
			} else if syntax.ValidName(name) && name != "HOME" {
				doubted = e.w.forget(doubted, name)
			}
		}
	}
	if o == Succeeds {
		return o.between(e.state, doubted)
	}
	return o.between(doubted, e.state)
}

// test predicts the test builtin, where it compares known text or asks about an empty path.
func test(args []string) Outcome {
	if len(args) > 1 && len(args) < 6 && args[0] == "!" {
		return test(args[1:]).not()
	}
	if slices.ContainsFunc(args, unknown) {
		return Either
	}
	switch len(args) {
	case 1:
		return outcomeOf(args[0] != "")
	case 2:
		if args[0] == "-z" || args[0] == "-n" || args[1] == "" {
			return outcomeOf((args[1] == "") == (args[0] == "-z"))
		}
	case 3:
		return compare(args[0], args[1], args[2])
	}
	return Either
}

func compare(left, op, right string) Outcome {
	if op == "=" || op == "==" || op == "!=" {
		return outcomeOf((left == right) == (op != "!="))
	}
	a, errA := strconv.Atoi(left)
	b, errB := strconv.Atoi(right)
	if cmp.Or(errA, errB) != nil {
		return Either
	}
	switch op {
	case "-eq":
		return outcomeOf(a == b)
	case "-ne":
		return outcomeOf(a != b)
	case "-lt":
		return outcomeOf(a < b)
	case "-le":
		return outcomeOf(a <= b)
	case "-gt":
		return outcomeOf(a > b)
	case "-ge":
		return outcomeOf(a >= b)
	}
	return Either
}

func (w *walker) testClause(sc scope, s state, clause *syntax.TestClause) flow {
	e := w.evaluate(sc, s, clause)
	return e.decide(e.testExpr(clause.X), nil)
}

func (e *evaluation) testExpr(expr syntax.TestExpr) Outcome {
	text := func(expr syntax.TestExpr) string {
		if word, ok := expr.(*syntax.Word); ok {
			return e.literal(word)
		}
		return Unknown
	}
	e.w.step(1)
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		return e.testExpr(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return e.testExpr(expr.X).not()
		}
		return test([]string{expr.Op.String(), text(expr.X)})
	case *syntax.BinaryTest:
		glob, isWord := expr.Y.(*syntax.Word)
		switch {
		case expr.Op == syntax.AndTest:
			return both(e.testExpr(expr.X), e.testExpr(expr.Y))
		case expr.Op == syntax.OrTest:
			return both(e.testExpr(expr.X).not(), e.testExpr(expr.Y).not()).not()
		case isWord && (expr.Op == syntax.TsMatch || expr.Op == syntax.TsMatchShort):
			return e.matches(text(expr.X), glob)
		case isWord && expr.Op == syntax.TsNoMatch:
			return e.matches(text(expr.X), glob).not()
		}
		return test([]string{text(expr.X), expr.Op.String(), text(expr.Y)})
	}
	return test([]string{text(expr)})
}

func both(a, b Outcome) Outcome {
	if a == Fails || b == Succeeds {
		return a
	}
	if b == Fails || a == Succeeds {
		return b
	}
	return Either
}
