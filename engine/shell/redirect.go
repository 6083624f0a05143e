package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// redirected walks a statement that has redirections.
func (w *walker) redirected(sc scope, s state, stmt *syntax.Stmt) flow {
	var (
		writes    []string
		target    string // where standard output goes
		appending bool
		hidden    string
	)
	e := &evaluation{w: w, state: s}
	run := func(sc scope, s state) flow { return w.command(sc, paths{s}, stmt.Cmd) }
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok { // its words are expanded before any file is opened
		args := e.arguments(sc.inner(), call)
		run = func(sc scope, s state) flow {
			w.seq++
			e.state = s
			return w.invoke(sc.inner(), e, call, args, w.seq)
		}
	}
	w.step(1 + len(stmt.Redirs))
	for _, r := range stmt.Redirs {
		fd := ""
		if r.N != nil {
			fd = r.N.Value
		}
		if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
			text, after := e.heredoc(sc, r)
			hidden += after
			if fd == "" || fd == "0" {
				sc.stdin = text
			}
			continue
		}
		word, ok := constant(r.Word)
		if !ok {
			e.add(sc.inner(), r.Word)
			word = e.literal(r.Word)
		}
		op, path := r.Op.String(), Resolve(s.dir, word)
		duplicate := strings.HasSuffix(op, "&") && strings.Trim(word, "0123456789-") == ""
		switch {
		case op[0] == '<' && fd != "" && fd != "0":
		case r.Op == syntax.WordHdoc:
			sc.stdin = word + "\n"
		case op == "<&":
			sc.stdin = Unknown
		case op[0] == '<':
			sc.stdin = w.content(e.state, path, sc.stdin)
		case duplicate || path == "/dev/stderr" || path == "/dev/stdout":
			if (fd == "" || fd == "1") && word != "1" && path != "/dev/stdout" {
				sc.capture = false
			}
		case fd == "" || fd == "1":
			target, appending, writes = path, strings.Contains(op, ">>"), append(writes, path)
		default:
			e.state, writes = e.state.withFile(path, regular+Unknown), append(writes, path)
		}
	}
	s = w.reportWrites(sc, e.state, writes)

	var end flow
	if target == "" {
		end = run(sc, s)
	} else {
		end = w.intoFile(sc, s, run, target, appending)
	}
	if hidden != "" {
		return w.script(sc.deeper(), end.settle(), hidden)
	}
	return end
}

func sendsOutputToFile(r *syntax.Redirect) bool {
	op := strings.TrimPrefix(r.Op.String(), "&")
	return (op == ">" || op == ">>") && (r.N == nil || r.N.Value == "1") && !strings.HasPrefix(r.Word.Lit(), "/dev/std")
}

func (w *walker) reportWrites(sc scope, s state, paths []string) state {
	var files []string
	for _, path := range paths {
		if !strings.HasPrefix(path, "/dev/") {
			files = append(files, path)
		}
	}
	if len(files) == 0 {
		return s
	}
	c := w.newCommand(sc, s, nil, w.seq)
	c.Writes = files
	return w.visit(c)
}

// intoFile walks a command whose output becomes a file's content.
func (w *walker) intoFile(sc scope, s state, run func(scope, state) flow, path string, appending bool) flow {
	sc.redirected, sc.capture = true, !strings.HasPrefix(path, "/dev/")
	if !sc.capture {
		return run(sc, s)
	}
	outer := s.out
	s.out = ""
	if appending && w.stat(s, path) != Absent {
		s.out = w.content(s, path, Unknown)
	}
	return run(sc, s.withFile(path, regular+s.out)).each(func(t state) state {
		w.step(len(t.out) / 4096)
		t = t.withFile(path, regular+t.out)
		t.out = outer
		return t
	})
}

// heredoc returns a here-document's text. bash, unlike the parser, also ends one at a terminator that is
// split by a backslash and a newline; after is then the script that follows it.
func (e *evaluation) heredoc(sc scope, r *syntax.Redirect) (text, after string) {
	if r.Hdoc == nil {
		return "", ""
	}
	delimiter := r.Word.Lit()
	quoted := delimiter == "" || strings.Contains(delimiter, `\`)
	if quoted {
		text = r.Hdoc.Lit()
	} else {
		e.add(sc.inner(), r.Hdoc)
		text = e.single(expand.Document, r.Hdoc)
	}
	e.w.step(len(text) / 1024)
	if r.Op == syntax.DashHdoc {
		e.w.spend(len(text))
		var stripped strings.Builder
		for line := range strings.Lines(text) {
			stripped.WriteString(strings.TrimLeft(line, "\t"))
		}
		text = stripped.String()
	}
	// A terminator that a variable supplies is only text.
	if !quoted && splitsTerminator(r.Hdoc, delimiter) {
		if before, after, split := strings.Cut("\n"+text, "\n"+delimiter+"\n"); split {
			return (before + "\n")[1:], after
		}
	}
	return text, ""
}

func splitsTerminator(body *syntax.Word, delimiter string) bool {
	written := []string{"\n"}
	for _, part := range body.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			written = append(written, lit.Value)
		} else {
			written = append(written, Unknown)
		}
	}
	return strings.Contains(strings.Join(written, ""), delimiter+"\n")
}
