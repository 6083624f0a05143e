package code

import "strings"

type heredoc struct {
	token      int
	terminator string
	how        quoting
}

func (l *lexer) scanHeredoc(t *token) bool {
	if !l.at("<<") || l.lang == PHP && !l.at("<<<") {
		return false
	}
	rest := l.rest[2:]
	if l.lang == PHP {
		rest = strings.TrimLeft(rest[1:], " ")
	} else if strings.HasPrefix(rest, "~") || strings.HasPrefix(rest, "-") {
		rest = rest[1:]
	}
	name := strings.TrimLeft(rest, "'\"`")
	quote, size := rest[:len(rest)-len(name)], nameEnd(name, 0)
	// In lower case and with no quotes, it is more likely the operator.
	if size == 0 || !isLetter(name[0]) || !strings.HasPrefix(name[size:], quote) || l.lang != PHP && name[0] >= 'a' && len(name)+2 == len(l.rest) {
		return false
	}
	doc := heredoc{len(l.tokens), name[:size], interpolated}
	t.kind = literal
	switch quote {
	case "'":
		doc.how = verbatim
	case "`":
		t.kind = command
	}
	l.take(len(l.rest) - len(name) + size + len(quote))
	l.heredocs = append(l.heredocs, doc)
	return true
}

func (l *lexer) readHeredocs() {
	for _, doc := range l.heredocs {
		size, after := 0, 0
		for line := range strings.Lines(l.rest) {
			rest, ends := strings.CutPrefix(strings.TrimLeft(line, " \t"), doc.terminator)
			if ends && (strings.TrimSpace(rest) == "" || l.lang == PHP && nameEnd(rest, 0) == 0) {
				after = len(line)
				if l.lang == PHP {
					after -= len(rest)
				}
				break
			}
			size += len(line)
		}
		l.tokens[doc.token].parts = split(l.lang, l.take(size), doc.how)
		l.take(after)
	}
	l.heredocs = nil
}
