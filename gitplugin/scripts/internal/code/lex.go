package code

import "strings"

type kind uint8

const (
	mark    kind = iota + 1 // punctuation
	word                    // a name or keyword, with its sigil if it has one
	literal                 // a string
	command                 // a string that is run: backticks, qx and %x
	fields                  // a string that is split into words: qw and %w
	other                   // a number or a regular expression
)

type token struct {
	kind  kind
	text  string
	parts []string // of a string: its text and the expressions inside it, in turn

	line, indent int
	first        bool // on its line
	end          int  // the index of the token that closes it, if it opens a bracket or a Ruby block
}

func (t token) is(marks string) bool   { return t.kind == mark && listed(marks, t.text) }
func (t token) says(words string) bool { return t.kind == word && listed(words, t.text) }

type lexer struct {
	lang         Language
	rest         string
	tokens       []token
	line, indent int
	first        bool
	spaced       bool      // white space comes before rest
	heredocs     []heredoc // whose text starts on the next line
}

// lex splits text into tokens. With markup, it starts outside a PHP tag.
func lex(lang Language, text string, markup bool) []token {
	l := &lexer{lang: lang, rest: text, line: 1, first: true}
	if markup {
		l.skipMarkup()
	}
	for l.rest != "" && len(l.tokens) < maxTokens {
		switch c := l.rest[0]; {
		case c == '\n':
			l.take(1)
			l.readHeredocs()
			l.first, l.indent = true, 0
		case c == ' ' || c == '\t' || c == '\r':
			l.take(1)
			if l.first {
				l.indent++
			}
			l.spaced = true
		case l.at("\\\n"):
			l.take(2)
		case !l.skipComment():
			t := token{line: l.line, indent: l.indent, first: l.first}
			l.scan(&t)
			l.tokens, l.first, l.spaced = append(l.tokens, t), false, false
		}
	}
	pair(lang, l.tokens)
	return l.tokens
}

func (l *lexer) at(prefix string) bool { return strings.HasPrefix(l.rest, prefix) }

// peek returns a byte of what is left, or 0 past its end.
func (l *lexer) peek(i int) byte {
	if i < len(l.rest) {
		return l.rest[i]
	}
	return 0
}

func (l *lexer) take(n int) string {
	text := l.rest[:min(n, len(l.rest))]
	l.rest, l.line = l.rest[len(text):], l.line+strings.Count(text, "\n")
	return text
}

// until takes what comes before end, or all that is left.
func (l *lexer) until(end string) {
	text, _, _ := strings.Cut(l.rest, end)
	l.take(len(text))
}

func (l *lexer) last() token {
	if len(l.tokens) == 0 {
		return token{}
	}
	return l.tokens[len(l.tokens)-1]
}

func (l *lexer) skipMarkup() {
	l.until("<?")
	l.take(2)
	if l.at("php") {
		l.take(3)
	}
}

func (l *lexer) skipComment() bool {
	slashes, margin := l.lang == JavaScript || l.lang == PHP, l.first && l.indent == 0
	switch {
	case l.at("#") && (l.lang != JavaScript || l.at("#!")), slashes && l.at("//"):
		l.until("\n")
	case slashes && l.at("/*"):
		l.until("*/")
		l.take(2)
	case l.lang == PHP && l.at("?>"):
		l.skipMarkup()
	case margin && l.lang == Perl && l.at("=") && isLetter(l.peek(1)):
		l.until("\n=cut")
		l.take(len("\n=cut"))
	case margin && l.lang == Ruby && l.at("=begin"):
		l.until("\n=end")
		l.take(len("\n=end"))
	case margin && (l.lang == Perl || l.lang == Ruby) && (l.at("__END__") || l.at("__DATA__")):
		l.rest = ""
	default:
		return false
	}
	return true
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80 }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

// nameEnd returns where the name that starts at text[i] ends.
func nameEnd(text string, i int) int {
	for i < len(text) && (isLetter(text[i]) || isDigit(text[i])) {
		i++
	}
	return i
}

var longMarks = []string{"===", "!==", "...", "==", "!=", "<=", ">=", "=~", "!~", "=>", "->", "::", "+=", ".=", "<<", "&&", "||", "?.", "**"}

func (l *lexer) scan(t *token) {
	c := l.rest[0]
	sigil := l.lang != Python && (c == '$' || c == '@' && (l.lang == Perl || l.lang == Ruby))
	switch {
	case l.scanString(t):
	case isDigit(c):
		t.kind, t.text = other, l.take(nameEnd(l.rest, 0))
	case c == '$' && (l.lang == Perl || l.lang == Ruby) && strings.IndexByte("#'\"`/?", l.peek(1)) >= 0:
		t.kind, t.text = word, l.take(2)
	case isLetter(c) || sigil:
		t.kind, t.text = word, l.take(nameEnd(l.rest, 1))
	default:
		size := 1
		for _, long := range longMarks {
			if long[0] == c && l.at(long) {
				size = len(long)
				break
			}
		}
		t.kind, t.text = mark, l.take(size)
	}
}

// pair sets each opening token's end. One that is never closed reaches to the end of the text.
func pair(lang Language, tokens []token) {
	var open []int
	for i, t := range tokens {
		var previous, top token
		if i > 0 {
			previous = tokens[i-1]
		}
		if len(open) > 0 {
			top = tokens[open[len(open)-1]]
		}
		keyword := lang == Ruby && t.kind == word && !previous.is(" . : ") && (i+1 == len(tokens) || !tokens[i+1].is(" : "))
		switch {
		case t.is(" ( [ { "),
			keyword && t.says(" def class module begin case for "),
			keyword && t.says(" if unless while until ") && (t.first || previous.is(" ; = ( ")),
			keyword && t.says(" do ") && (!top.says(" while until for ") || top.line != t.line):
			open, tokens[i].end = append(open, i), len(tokens)
		case t.is(" = ") && top.says(" def ") && top.line == t.line && (i+1 == len(tokens) || !tokens[i+1].is(" ( ")):
			// A Ruby method defined with "=" has no end but that of its line.
			end := i
			for end < min(len(tokens), i+200) && tokens[end].line == t.line {
				end++
			}
			tokens[open[len(open)-1]].end, open = end, open[:len(open)-1]
		case len(open) > 0 && (t.is(" ) ] } ") || keyword && t.says(" end ") && top.kind == word):
			tokens[open[len(open)-1]].end, open = i, open[:len(open)-1]
		}
	}
}
