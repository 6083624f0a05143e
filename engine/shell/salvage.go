package shell

import (
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxRestarts is how many syntax errors the parser is restarted after. The rest of the text is then salvaged whole.
const maxRestarts = 16

// salvage looks for commands in text that the parser refused. bash accepts some of what the parser does not,
// and carries on after some errors. It stops at the first end of line from offset through, and returns what is left.
func (w *walker) salvage(text string, through int, run func(*syntax.Stmt)) (rest string) {
	for p := range pieces(text) {
		w.step(1)
		w.salvageCommand(p, run)
		if p.lineEnd > through {
			return text[p.lineEnd:]
		}
	}
	return ""
}

func (w *walker) salvageCommand(p piece, run func(*syntax.Stmt)) {
	words := p.words
	for len(words) > 0 && slices.Contains(leadingKeywords, words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	w.step(3)
	if _, failedAt := parse(strings.Join(words, " ")+p.heredoc, false, run); failedAt < 0 {
		return
	}
	// Keep the words that parse, so that the command is still recognised.
	var kept []string
	for _, word := range words {
		w.step(3)
		if _, failedAt := parse(": "+word+" x", false, func(*syntax.Stmt) {}); failedAt < 0 {
			kept = append(kept, word)
			continue
		}
		for i, inner := range strings.Split(strings.ReplaceAll(word, "$(", "`"), "`") {
			if i%2 == 1 {
				w.salvage(inner, len(inner), run)
			}
		}
		if len(kept) > 0 || !strings.Contains(word, "=") {
			kept = append(kept, quote(strings.NewReplacer(`"`, "", `'`, "").Replace(word)))
		}
	}
	if _, failedAt := parse(strings.Join(kept, " ")+p.heredoc, false, run); failedAt >= 0 && len(kept) > 0 {
		for i, word := range kept {
			kept[i] = quote(word)
		}
		parse(strings.Join(kept, " "), false, run)
	}
}

var leadingKeywords = []string{"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "{", "}", "!", "time"}

// piece is the text between two control operators.
type piece struct {
	words   []string
	heredoc string // from the newline through the terminator
	comment string
	lineEnd int // offset of the next line if the piece ends its own, else 0
}

// pieces splits text at control operators, knowing only quotes, comments and here-documents. It cannot fail.
func pieces(text string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		var p piece
		var delimiter string
		searches := maxRestarts // for a terminator that is not there
		for i := 0; i < len(text); {
			switch c := text[i]; {
			case c == ' ' || c == '\t' || c == '\r':
				i++
			case strings.HasPrefix(text[i:], "\\\n"):
				i += 2
			case c == '#':
				p.comment, _, _ = strings.Cut(text[i+1:], "\n")
				i += 1 + len(p.comment)
			case strings.IndexByte(separators, c) >= 0:
				if i++; c == '\n' {
					if delimiter != "" && searches > 0 {
						if p.heredoc = heredocBody(text[i-1:], delimiter); p.heredoc == "" {
							searches--
						}
					}
					i += max(len(p.heredoc)-1, 0)
					p.lineEnd, delimiter = i, ""
				}
				if !yield(p) {
					return
				}
				p = piece{}
			default:
				word := text[i:wordEnd(text, i)]
				i += len(word)
				p.words = append(p.words, word)
				if n := len(p.words); n > 1 && strings.HasSuffix(strings.TrimSuffix(p.words[n-2], "-"), "<<") {
					word = p.words[n-2] + word
				}
				if _, after, ok := strings.Cut(word, "<<"); ok && !strings.HasPrefix(after, "<") {
					delimiter = strings.Trim(after, `-'"\`)
				}
			}
		}
		yield(p)
	}
}

const separators = "\n;&|()`"

// wordEnd treats a quote that is never closed as an ordinary character.
func wordEnd(text string, i int) int {
	for ; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '\'':
			i += 1 + strings.IndexByte(text[i+1:], c)
		case c == '"':
			for j := i + 1; j < len(text); j++ {
				if text[j] == '\\' {
					j++
				} else if text[j] == c {
					i = j
					break
				}
			}
		case c == '&' && (text[i-1] == '>' || text[i-1] == '<'):
		case c == ' ' || c == '\t' || c == '\r' || strings.IndexByte(separators, c) >= 0:
			return i
		}
	}
	return len(text)
}

func heredocBody(text, delimiter string) string {
	length := 0
	for line := range strings.Lines(text) {
		if length += len(line); strings.TrimSpace(line) == delimiter {
			return text[:length]
		}
	}
	return ""
}
