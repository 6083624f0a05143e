package shell

import (
	"iter"
	"strings"
)

// piece is a pipeline: the text between two other control operators.
type piece struct {
	words   []string
	heredoc string // from the newline through the last terminator
	comment string
	lineEnd int // offset of the next line if the piece ends its own, else 0
}

const (
	blanks     = " \t\r"
	separators = "\n;&|()`"
)

// pieces splits text at control operators, knowing only quotes, comments and here-documents. It cannot fail.
func pieces(text string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for s := (scanner{text: text, searches: maxRestarts}); s.at < len(text); {
			for _, p := range s.line() {
				if !yield(p) {
					return
				}
			}
		}
	}
}

type scanner struct {
	text     string
	at       int
	searches int // how many more times to look for a terminator that is not there
}

// line reads the pieces of one line, and the here-documents that follow it.
func (s *scanner) line() []piece {
	type heredoc struct {
		piece      int
		terminator string
	}
	var heredocs []heredoc
	line := []piece{{}}
	for s.at < len(s.text) && s.text[s.at] != '\n' {
		p, rest := &line[len(line)-1], s.text[s.at:]
		switch c := rest[0]; {
		case strings.IndexByte(blanks, c) >= 0:
			s.at++
		case strings.HasPrefix(rest, "\\\n"):
			s.at += 2
		case c == '#':
			p.comment, _, _ = strings.Cut(rest[1:], "\n")
			s.at += 1 + len(p.comment)
		case c == '|' && len(p.words) > 0 && !strings.HasPrefix(rest, "||") && !strings.HasPrefix(rest, "|&"):
			p.words = append(p.words, "|")
			s.at++
		case strings.IndexByte(separators, c) >= 0:
			s.at++
			if len(p.words) > 0 {
				line = append(line, piece{})
			}
		default:
			word := s.word()
			p.words = append(p.words, word)
			if i := strings.Index(word, "<<"); i >= 0 && !strings.ContainsAny(word[:i], `'"`) {
				heredocs = append(heredocs, heredoc{len(line) - 1, terminator(rest[i:])})
			}
		}
	}
	start := s.at
	for i, h := range heredocs {
		if i > 0 && h.piece != heredocs[i-1].piece {
			start = s.at
		}
		s.skipBody(h.terminator)
		line[h.piece].heredoc = s.text[start:s.at]
	}
	s.at = min(s.at+1, len(s.text))
	line[len(line)-1].lineEnd = s.at
	return line
}

// word treats a quote that is never closed as an ordinary character.
func (s *scanner) word() string {
	start := s.at
	for ; s.at < len(s.text); s.at++ {
		switch c := s.text[s.at]; {
		case c == '\\':
			s.at++
		case c == '\'':
			s.at += 1 + strings.IndexByte(s.text[s.at+1:], c)
		case c == '"':
			s.skipQuoted()
		case c == '&' && (s.text[s.at-1] == '>' || s.text[s.at-1] == '<'):
		case strings.IndexByte(blanks+separators, c) >= 0:
			return s.text[start:s.at]
		}
	}
	s.at = len(s.text)
	return s.text[start:]
}

// skipQuoted moves from an opening double quote to the closing one, if there is one.
func (s *scanner) skipQuoted() {
	start, substituting := s.at, false
	for s.at++; s.at < len(s.text); s.at++ {
		switch c := s.text[s.at]; {
		case c == '\\':
			s.at++
		case c == '"':
			return
		case c == '(' && s.text[s.at-1] == '$':
			substituting = true
		case substituting:
			s.skipHeredoc()
		}
	}
	s.at = start
}

// skipHeredoc moves from "<<" to the last character of its terminator, and reports whether it has moved.
func (s *scanner) skipHeredoc() bool {
	start, rest := s.at, s.text[s.at:]
	if s.searches == 0 || terminator(rest) == "" {
		return false
	}
	s.at += max(strings.IndexByte(rest, '\n'), 0)
	if !s.skipBody(terminator(rest)) {
		s.at = start
		return false
	}
	s.at--
	return true
}

// terminator returns the word that ends the here-document which text starts with, or "".
func terminator(text string) string {
	if !strings.HasPrefix(text, "<<") || strings.HasPrefix(text, "<<<") {
		return ""
	}
	text = strings.TrimLeft(text[2:min(len(text), 256)], "-"+blanks)
	if end := strings.IndexAny(text, blanks+separators+"<>"); end >= 0 {
		text = text[:end]
	}
	return strings.Trim(text, `'"\`)
}

// skipBody moves from a newline to the end of the terminator's line. If there is no such line it stays, and reports false.
func (s *scanner) skipBody(terminator string) bool {
	if terminator == "" || s.searches == 0 {
		return false
	}
	at := s.at
	for line := range strings.Lines(s.text[at:]) {
		if strings.TrimSpace(line) == terminator {
			s.at = at + len(strings.TrimSuffix(line, "\n"))
			return true
		}
		at += len(line)
	}
	s.searches--
	return false
}
