package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse passes each statement to run. It returns where the last one ended, and the offset of the error or -1.
func parse(text string, zsh bool, run func(*syntax.Stmt), options ...syntax.ParserOption) (parsed, failedAt int) {
	held := make([]*syntax.Stmt, 0, 1)
	source := &heapGuard{text: text}
	release := func() {
		for _, stmt := range held {
			parsed = min(int(stmt.End().Offset()), len(text))
			if zsh {
				fromZsh(stmt)
			}
			run(stmt)
		}
		clear(held)
		held = held[:0]
		source.reset()
	}
	for stmt, err := range newParser(zsh, options...).StmtsSeq(source) {
		if err != nil {
			release()
			return parsed, max(errorOffset(err), parsed)
		}
		// In `bash <<END; next` the parser yields the statement before it has read the here-document.
		held = append(held, stmt)
		if !stmt.Semicolon.IsValid() || len(held) == 1 && !strings.Contains(span(text, stmt), "<<") {
			release()
		}
	}
	release()
	return len(text), -1
}

// plainCommand returns the words of a script that has no syntax but spaces, or else nil.
// Many everyday commands are such, and setting up the parser would be much of their cost.
func plainCommand(text string) []string {
	if len(text) > 256 {
		return nil
	}
	for _, c := range []byte(text) {
		if (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '+' || c > ':') && c != ' ' && c != '_' && c != '=' && c != '@' {
			return nil
		}
	}
	words := strings.Fields(text)
	if len(words) == 0 || strings.Contains(words[0], "=") || syntax.IsKeyword(words[0]) ||
		listed(" elif let declare local export readonly typeset nameref repeat foreach end ", words[0]) {
		return nil
	}
	return words
}

func span(text string, node syntax.Node) string {
	end := min(int(node.End().Offset()), len(text))
	return text[min(int(node.Pos().Offset()), end):end]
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
			panic(overLimit("nesting (%d levels of syntax, or links in one chain)", maxSyntax))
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
	var found []string
	keep := func(comment string) {
		if strings.Contains(comment, w.Marker) {
			found = append(found, comment)
		}
	}
	// The parser hands over a comment with a statement, so the last comments need one after them.
	_, failedAt := parse(text+"\n:", sc.zsh, func(stmt *syntax.Stmt) {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if comment, ok := node.(*syntax.Comment); ok {
				keep(comment.Text)
			}
			return true
		})
	}, syntax.KeepComments(true))
	if failedAt >= 0 {
		found = nil
		for piece := range pieces(text) {
			keep(piece.comment)
		}
	}
	w.step(len(sc.comments)/16 + len(found))
	sc = sc.own()
	sc.comments, w.comments = slices.Concat(sc.comments, found), append(w.comments, found...)
	return sc
}
