package code

import "strings"

// quoting is how the inside of a string is read.
type quoting uint8

const (
	verbatim     quoting = iota // nothing is special
	single                      // only a backslash or a quote can be escaped
	escaped                     // backslash escapes
	interpolated                // escapes and expressions
)

// scanString reads any kind of string, or a regular expression. It reports false if none starts here.
func (l *lexer) scanString(t *token) bool {
	switch c := l.rest[0]; {
	case l.lang == Python:
		return l.scanPythonString(t)
	case c == '`' && l.lang == JavaScript:
		l.quoted(t, literal, interpolated)
	case c == '`':
		l.quoted(t, command, interpolated)
	case (c == '"' || c == '\'') && l.lang == JavaScript:
		l.quoted(t, literal, escaped)
	case c == '"':
		l.quoted(t, literal, interpolated)
	case c == '\'':
		l.quoted(t, literal, single)
	case l.lang == Perl && l.at("//"): // an operator, or an empty pattern
		t.kind, t.text = mark, l.take(2)
	case l.lang == Ruby && c == '?' && l.wantsValue() && strings.IndexByte("/'\"`#([{}])", l.peek(1)) >= 0:
		t.kind, t.text = other, l.take(2)
	case c == '/' && l.lang != PHP && l.wantsValue():
		return l.scanRegexp(t)
	case c == '<' && l.lang != JavaScript:
		return l.scanHeredoc(t)
	case l.lang == Perl:
		return l.scanPerlQuote(t)
	case l.lang == Ruby && c == '%' && (l.wantsValue() || l.last().kind == word && (isLetter(l.peek(1)) || l.spaced)):
		return l.scanPercent(t)
	default:
		return false
	}
	return true
}

// wantsValue tells a slash that starts a regular expression from one that divides.
func (l *lexer) wantsValue() bool {
	last := l.last()
	return last.kind == 0 || last.kind == mark && !last.is(" ) ] } < ") || l.first && l.lang == Ruby ||
		last.says(" return if unless and or not when while until case split grep map ")
}

func (l *lexer) scanPythonString(t *token) bool {
	size := nameEnd(l.rest[:min(len(l.rest), 3)], 0)
	prefix := strings.ToLower(l.rest[:size])
	if c := l.peek(size); c != '"' && c != '\'' || strings.Trim(prefix, "rbuf") != "" {
		return false
	}
	how := escaped
	l.take(size)
	if strings.Contains(prefix, "f") {
		how = interpolated
	} else if strings.Contains(prefix, "r") {
		how = verbatim
	}
	l.quoted(t, literal, how)
	return true
}

func (l *lexer) scanRegexp(t *token) bool {
	inClass, spansLines := false, l.lang != JavaScript && l.last().is(" = =~ !~ ( ")
	for i := 1; i < min(len(l.rest), 2000) && (l.rest[i] != '\n' || spansLines); i++ {
		switch c := l.rest[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '[' && l.lang == JavaScript
		case c == '/' && !inClass:
			l.take(nameEnd(l.rest, i+1))
			t.kind = other
			return true
		}
	}
	return false
}

func (l *lexer) scanPerlQuote(t *token) bool {
	size := nameEnd(l.rest, 0)
	name := l.rest[:size]
	if !listed(" q qq qw qx qr m s tr y ", name) || l.last().is(" -> - % & ") || l.last().says(" sub ") {
		return false
	}
	if l.peek(size) == ' ' && l.peek(size+1) != '#' {
		size++
	}
	open := l.peek(size)
	if strings.IndexByte("([{</|!#'\"~^@%:", open) < 0 && (open != ',' || !l.last().is(" =~ !~ ")) {
		return false
	}
	l.take(size)
	switch name {
	case "q":
		l.quoted(t, literal, single)
	case "qq":
		l.quoted(t, literal, interpolated)
	case "qw":
		l.quoted(t, fields, single)
	case "qx":
		l.quoted(t, command, interpolated)
	default:
		l.delimited(false)
		if replaces := name != "m" && name != "qr"; replaces && closer(open) == open {
			l.inside(string(open), 0, false)
		} else if replaces {
			l.take(len(l.rest) - len(strings.TrimLeft(l.rest, " \t\n")))
			l.delimited(false)
		}
		l.take(nameEnd(l.rest, 0))
		t.kind = other
	}
	return true
}

func (l *lexer) scanPercent(t *token) bool {
	size, letter := 1, byte('Q')
	if isLetter(l.peek(1)) {
		size, letter = 2, l.peek(1)
	}
	if strings.IndexByte("([{</|!'\"", l.peek(size)) < 0 {
		return false
	}
	l.take(size)
	switch letter {
	case 'Q':
		l.quoted(t, literal, interpolated)
	case 'w', 'W':
		l.quoted(t, fields, interpolated)
	case 'x':
		l.quoted(t, command, interpolated)
	default:
		l.quoted(t, literal, single)
	}
	return true
}

func closer(open byte) byte {
	if i := strings.IndexByte("([{<", open); i >= 0 {
		return ")]}>"[i]
	}
	return open
}

func (l *lexer) quoted(t *token, k kind, how quoting) {
	t.kind, t.parts = k, split(l.lang, l.delimited(how == interpolated), how)
}

// delimited takes a string, starting at its opening delimiter, and returns the inside.
func (l *lexer) delimited(interpolates bool) string {
	if l.lang == Python && (l.at(`"""`) || l.at("'''")) {
		return l.inside(l.take(3), 0, false)
	}
	open := l.peek(0)
	l.take(1)
	if closer(open) != open {
		return l.inside(string(closer(open)), open, false)
	}
	return l.inside(string(open), 0, interpolates)
}

// inside takes the rest of a string. Where strings cannot span lines, one that is left open ends with its line.
func (l *lexer) inside(end string, nests byte, interpolates bool) string {
	oneLine := (l.lang == Python || l.lang == JavaScript) && (end == `"` || end == "'")
	depth := 0
	for i := 0; i < len(l.rest); i++ {
		switch c := l.rest[i]; {
		case c == '\\':
			i++
		case c == '\n' && oneLine:
			return l.take(i)
		case c == nests && nests != 0:
			depth++
		case interpolates && l.peek(i+1) == '{' && (c == '$' && l.lang == JavaScript || c == '#' && l.lang == Ruby):
			i = braceEnd(l.rest, i+1)
		case !strings.HasPrefix(l.rest[i:], end):
		case depth > 0:
			depth--
		default:
			text := l.take(i)
			l.take(len(end))
			return text
		}
	}
	return l.take(len(l.rest))
}

// braceEnd returns the index of the brace that closes the one at text[i], or len(text).
func braceEnd(text string, i int) int {
	for depth := 0; i < len(text); i++ {
		if text[i] == '{' {
			depth++
		} else if text[i] == '}' {
			depth--
			if depth == 0 {
				break
			}
		}
	}
	return i
}
