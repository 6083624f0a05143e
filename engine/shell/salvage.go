package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// mend respells two things that bash accepts and the parser does not, if that gets the parser further:
// "((" that opens two subshells, and a here-document whose terminator has the ")" of a substitution after it.
func (w *walker) mend(text string, failedAt int, zsh bool) (mended string, ok bool) {
	var spellings []string
	failedAt = min(failedAt, len(text))
	if i := strings.LastIndex(text[:min(failedAt+3, len(text))], "(("); i >= 0 {
		spellings = append(spellings, text[:i+1]+" "+text[i+1:])
	}
	if _, after, found := strings.Cut(text[failedAt:], "<<"); found {
		after = strings.TrimLeft(after, "- ")
		terminator := "\n" + strings.Trim(after[:max(strings.IndexAny(after, " \n"), 0)], `'"\`)
		if i := strings.Index(text[failedAt:], terminator+")"); i >= 0 {
			i += failedAt + len(terminator)
			spellings = append(spellings, text[:i]+"\n"+text[i:])
		}
	}
	for _, spelling := range spellings {
		w.step(3 + len(spelling)/16)
		if _, next := parse(spelling, zsh, func(*syntax.Stmt) {}); next < 0 || next > failedAt+3 {
			return spelling, true
		}
	}
	return "", false
}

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
	if w.attempt(words, p.heredoc, run) {
		return
	}
	if slices.ContainsFunc(words, divides) {
		for len(words) > 0 {
			n := slices.IndexFunc(words, divides)
			if n < 0 {
				n = len(words)
			}
			part := piece{words: words[:n]}
			if strings.Contains(strings.Join(part.words, ""), "<<") {
				part.heredoc = p.heredoc
			}
			w.salvageCommand(part, run)
			words = words[min(n+1, len(words)):]
		}
		return
	}
	// Keep the words that parse, so that the command is still recognised.
	var kept []string
	for _, word := range words {
		if w.attempt([]string{":", word, "x"}, "", func(*syntax.Stmt) {}) {
			kept = append(kept, word)
			continue
		}
		for _, inner := range substitutions(word) {
			w.salvage(inner, len(inner), run)
		}
		if len(kept) > 0 || !strings.Contains(word, "=") {
			kept = append(kept, Quote(strings.NewReplacer(`"`, "", `'`, "").Replace(word)))
		}
	}
	if len(kept) > 0 && !w.attempt(kept, p.heredoc, run) {
		for i, word := range kept {
			kept[i] = Quote(word)
		}
		w.attempt(kept, "", run)
	}
}

// attempt runs words as a command, and reports whether they parse.
func (w *walker) attempt(words []string, heredoc string, run func(*syntax.Stmt)) bool {
	text := strings.Join(words, " ") + heredoc
	w.step(8 + len(text)/8)
	_, failedAt := parse(text, false, run)
	return failedAt < 0
}

// substitutions returns the text that follows each "$(" or opening backquote, up to the next of either.
// Here-documents are left out.
func substitutions(word string) []string {
	var code strings.Builder
	for s := (scanner{text: word, searches: maxRestarts}); s.at < len(word); s.at++ {
		if !s.skipHeredoc() {
			code.WriteByte(word[s.at])
		}
	}
	var inner []string
	for i, text := range strings.Split(code.String(), "`") {
		parts := strings.Split(text, "$(")
		inner = append(inner, parts[1-i%2:]...)
	}
	return inner
}

func divides(word string) bool { return word == "|" || word == "{" || word == "}" }

var leadingKeywords = []string{"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "{", "}", "!", "time", "always"}
