// Package shell finds the commands that a bash script would run, and the state each would run in.
//
// It runs nothing and changes nothing. It follows every path through the script, keeping directory,
// variables and written files for each, and marks what only running the script would tell as Unknown.
package shell

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Options says where a script starts and whom to tell about its commands.
type Options struct {
	Dir    string   // absolute; "" means Unknown
	Env    []string // NAME=VALUE
	Params []string // $0, $1 and so on
	Zsh    bool

	// Marker selects the comments to collect: those that contain it. "" selects none.
	Marker string

	// Visit is called for each command, in order, once for each state it can run in.
	// An error ends the walk and is returned. The Command is valid until Walk returns.
	Visit func(*Command) error
}

// Result is what holds once a script has run.
type Result struct {
	Comments []string // every selected comment, without its "#"
	success  state
}

// Fact returns what a visitor set on every path on which the script exits 0: "" if on none, Unknown if they differ.
func (r Result) Fact(key string) string { return r.success.world.get(factKey + key) }

// Walk reports a script's commands. Text that does not parse is searched for commands as well as it can be.
// The error is a *LimitError or the visitor's own.
func Walk(script string, opts Options) (result Result, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stop:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	if len(script) > MaxScript {
		panic(overLimit("size (%d MB)", MaxScript>>20))
	}
	w := &walker{Options: opts, steps: maxSteps + len(script)/2, bytes: maxExpansion + 4*len(script)}
	start := state{dir: cmp.Or(opts.Dir, Unknown)}.withParams(opts.Params)
	top := scope{stdin: Unknown, zsh: opts.Zsh, unroll: maxUnroll}
	end := w.process(top, start, func(sc scope, s state) flow { return w.script(sc, paths{s}, script) })
	return Result{w.comments, end.ok.one()}, nil
}

type walker struct {
	Options
	steps, bytes int
	seq, line    int
	comments     []string
	bodies       []*syntax.Stmt // of functions, which states refer to by index
	disturbed    bool           // a program has run that may have made any file
}

// scope is what a statement inherits from the statements around it.
type scope struct {
	stdin      string
	capture    bool // something reads standard output
	redirected bool
	background bool
	zsh        bool
	origin     string
	wrappers   []string
	comments   []string
	calls      []string // the functions and aliases being expanded

	depth, nesting int
	unroll         int // how many iterations loops may still multiply to

	exits   *flow // of the process
	returns *flow // of the function or sourced script
	loop    *jumps
}

func (sc scope) deeper() scope {
	if sc.depth++; sc.depth > maxDepth {
		panic(overLimit("nesting (%d functions, shells or wrappers inside one another)", maxDepth))
	}
	return sc
}

// process walks body in a process of its own: directory and variables are restored afterwards.
func (w *walker) process(sc scope, s state, body func(scope, state) flow) flow {
	var exits flow
	sc.exits, sc.loop = &exits, nil
	if sc.returns != nil {
		sc.returns = &exits
	}
	child := s
	child.vars = child.vars.with(trapKey, "")
	end := body(sc, child).join(exits)
	for _, last := range end.settle() {
		if trap := last.vars.get(trapKey); trap != "" {
			last.vars = last.vars.with(trapKey, "")
			w.script(sc.deeper(), paths{last}, trap)
		}
	}
	return end.each(func(t state) state {
		t.dir, t.vars = s.dir, s.vars
		return t
	})
}

// script walks text in the current process, one statement at a time, so that a long script takes little memory.
func (w *walker) script(sc scope, in paths, text string) flow {
	// bash takes any bytes, and a carriage return does not let "#" start a comment.
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r#", "\uFFFD#")
	w.spend(len(text))
	sc = w.withComments(sc, text)

	end, lines := in.end(Succeeds), 0
	run := func(stmt *syntax.Stmt) {
		if sc.depth == 0 {
			w.line = lines + int(stmt.Pos().Line())
		}
		end = w.stmt(sc, end.settle(), stmt)
	}
	for restarts := 0; text != ""; restarts++ {
		parsed, failedAt := parse(text, sc.zsh, run)
		if failedAt < 0 {
			break
		}
		if restarts == maxRestarts {
			failedAt = len(text)
		}
		rest := w.salvage(text[parsed:], failedAt-parsed, run)
		lines += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	return end
}

// parse passes each statement to run. It returns where the last one ended, and the offset of the error or -1.
func parse(text string, zsh bool, run func(*syntax.Stmt)) (parsed, failedAt int) {
	var last *syntax.Stmt
	for stmt, err := range newParser(zsh).StmtsSeq(&heapGuard{Reader: strings.NewReader(text)}) {
		if err == nil {
			run(stmt)
			last = stmt
			continue
		}
		if last != nil {
			parsed = min(int(last.End().Offset()), len(text))
		}
		return parsed, max(errorOffset(err), parsed)
	}
	return len(text), -1
}

func newParser(zsh bool, options ...syntax.ParserOption) *syntax.Parser {
	if zsh {
		options = append(options, syntax.Variant(syntax.LangZsh))
	}
	return syntax.NewParser(options...)
}

func errorOffset(err error) int {
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		if strings.Contains(e.Text, "nest") && strings.Contains(e.Text, "levels") {
			panic(overLimit("nesting (%d levels of syntax)", 10_000))
		}
		return int(e.Pos.Offset())
	}
	if e, ok := errors.AsType[syntax.LangError](err); ok {
		return int(e.Pos.Offset())
	}
	return 0
}

// withComments reads ahead for marked comments, since one may follow the command it is about.
func (w *walker) withComments(sc scope, text string) scope {
	if w.Marker == "" || !strings.Contains(text, w.Marker) {
		return sc
	}
	keep := func(comment string) {
		if strings.Contains(comment, w.Marker) {
			sc.comments = append(slices.Clip(sc.comments), comment)
			w.comments = append(w.comments, comment)
		}
	}
	file, err := newParser(sc.zsh, syntax.KeepComments(true)).Parse(&heapGuard{Reader: strings.NewReader(text)}, "")
	if err != nil {
		for piece := range pieces(text) {
			keep(piece.comment)
		}
		return sc
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			keep(comment.Text)
		}
		return true
	})
	return sc
}
