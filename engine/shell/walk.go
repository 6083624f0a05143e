// Package shell finds the commands that a bash script would run, and the state each would run in.
//
// It runs nothing and changes nothing. It follows every path through the script, keeping directory,
// variables and written files for each, and marks what only running the script would tell as Unknown.
package shell

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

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
	w := &walker{Options: opts, steps: maxSteps, bytes: maxExpansion}
	w.allow(len(script))
	start := state{dir: cmp.Or(opts.Dir, Unknown)}.started(opts.Params, false)
	top := scope{frame: &frame{zsh: opts.Zsh, unroll: maxUnroll}, stdin: Unknown}
	end := w.process(top, start, func(sc scope, s state) flow { return w.script(sc, paths{s}, script) })
	return Result{w.comments, end.ok.one()}, nil
}

type walker struct {
	Options
	steps, bytes int            // how many are left
	held         int            // see hold
	copied       int            // see overCopied
	origins      map[string]int // see allowFor
	extra        int            // the sum of origins
	seq, line    int
	comments     []string
	bodies       []*syntax.Stmt // of functions, which states refer to by index
	definitions  []definition
	disturbed    bool // a program has run that may have made any file
}

// process walks body in a process of its own: directory and variables are restored afterwards.
func (w *walker) process(sc scope, s state, body func(scope, state) flow) flow {
	var exits flow
	sc = sc.own()
	sc.exits, sc.loop = &exits, nil
	if sc.returns != nil {
		sc.returns = &exits
	}
	child := s
	child.vars = child.vars.with(trapKey, "")
	end := body(sc, child)
	end = w.runTraps(sc, end.join(exits))
	return flow{end.ok.backIn(s), end.fail.backIn(s)}
}

// backIn gives each path the directory and variables of the parent process.
func (p paths) backIn(parent state) paths {
	if !slices.ContainsFunc(p, func(s state) bool { return s.dir != parent.dir || s.vars != parent.vars }) {
		return p
	}
	return p.each(func(s state) state {
		s.dir, s.vars = parent.dir, parent.vars
		return s
	})
}

// script walks text in the current process, one statement at a time, so that a long script takes little memory.
func (w *walker) script(sc scope, in paths, text string) flow {
	// bash takes any bytes, and a carriage return does not let "#" start a comment.
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r#", "\uFFFD#"), onDisk, "\uFFFD")
	w.step(4 + len(text)/8)
	if args := plainCommand(text); args != nil {
		if sc.depth == 0 {
			w.line = 1
		}
		w.step(len(in))
		w.seq++
		seq := w.seq
		return fanOut(in, func(s state) flow { return w.dispatch(sc.inner(), &evaluation{w: w, state: s}, args[0], args, seq) })
	}
	return w.parsed(w.withComments(sc, text), in, text)
}

func (w *walker) parsed(sc scope, in paths, text string) flow {
	end, lines := in.end(Succeeds), 0
	run := func(stmt *syntax.Stmt) {
		if sc.depth == 0 {
			w.line = lines + int(stmt.Pos().Line())
		}
		in := end.settle()
		if w.seq > longScript && len(in) > 1 {
			in = in.group(func(s, t state) bool { return s.odds == t.odds && s.dir == t.dir })
		}
		end = w.stmt(sc, in, stmt)
	}
	for restarts := 0; text != ""; restarts++ {
		parsed, failedAt := parse(text, sc.zsh, run)
		if failedAt < 0 {
			break
		}
		if restarts == maxRestarts {
			failedAt = len(text)
		}
		w.step(4 + (len(text)-parsed)/64)
		if mended, ok := w.mend(text[parsed:], failedAt-parsed, sc.zsh); ok && restarts < maxRestarts {
			lines += strings.Count(text[:parsed], "\n")
			text = mended
			continue
		}
		rest := w.salvage(text[parsed:], failedAt-parsed, run)
		lines += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	return end
}
