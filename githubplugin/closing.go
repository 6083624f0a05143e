package githubplugin

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Issue names an issue as a text does.
type Issue struct {
	Host   string // only when it is written as a URL
	Repo   string // "owner/name"; "" for the repository that the text is in
	Number int
}

// String returns "#12" or "owner/name#12".
func (i Issue) String() string { return i.Repo + "#" + strconv.Itoa(i.Number) }

// Reference is a closing keyword and the issue that it closes.
type Reference struct {
	Keyword string // as written
	Issue   Issue

	Start, End int // byte offsets of the whole reference in the text
}

var keywords = []string{"close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"}

// ClosingReferences returns the closing references in a Markdown text or a commit message, in order.
//
// One is a form of close, fix or resolve as a whole word in any case, an optional colon, and on the same line
// #N, owner/name#N or an issue's URL on any host. Code, HTML comments and front matter hold none.
// Like GitHub, it does not read the sentence: "does not fix #12" is a closing reference.
func ClosingReferences(text string) []Reference { return references(prose(text)) }

func references(text string) []Reference {
	var found []Reference
	for at := 0; at < len(text); {
		length := wordLength(text[at:])
		if length == 0 {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
			continue
		}
		start, word := at, text[at:at+length]
		at += length
		if !isKeyword(word) {
			continue
		}
		rest := strings.TrimLeft(strings.TrimPrefix(text[at:], ":"), " \t")
		if issue, size := issueAt(rest); size > 0 && len(rest) < len(text[at:]) {
			at = len(text) - len(rest) + size
			found = append(found, Reference{word, issue, start, at})
		}
	}
	return found
}

func isKeyword(word string) bool {
	return len(word) <= len("resolved") && slices.Contains(keywords, strings.ToLower(word))
}

// wordLength measures the word that text starts with. An underscore joins words, but at either end it is emphasis.
func wordLength(text string) int {
	if strings.HasPrefix(text, "_") {
		return 0
	}
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || inWord(r) })
	return len(strings.TrimRight(text[:len(text)-len(rest)], "_"))
}

// inWord leaves out the scripts that put no space between words.
func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// issueAt reads the issue that text starts with, and its length in bytes, which is 0 if there is none.
func issueAt(text string) (Issue, int) {
	var issue Issue
	rest, marker := text, "#"
	scheme, _, ok := strings.Cut(text[:min(len(text), len("https://"))], "://")
	if ok && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")) {
		issue.Host, rest = cutName(text[len(scheme+"://"):], ":")
		if rest, ok = strings.CutPrefix(rest, "/"); !ok || issue.Host == "" {
			return Issue{}, 0
		}
		marker = "/issues/"
	}
	if issue.Repo, rest = cutRepo(rest); issue.Repo == "" && issue.Host != "" {
		return Issue{}, 0
	}
	rest, marked := strings.CutPrefix(rest, marker)
	digits := rest[:wordLength(rest)]
	number, err := strconv.Atoi(digits)
	if !marked || err != nil || number == 0 {
		return Issue{}, 0
	}
	issue.Number = number
	return issue, len(text) - len(rest) + len(digits)
}

// cutRepo splits "owner/name" off the start of text, if it is there.
func cutRepo(text string) (repo, rest string) {
	owner, rest := cutName(text, "")
	rest, slash := strings.CutPrefix(rest, "/")
	name, rest := cutName(rest, "")
	if owner == "" || !slash || name == "" {
		return "", text
	}
	return owner + "/" + name, rest
}

// cutName splits off what can be the name of an owner, a repository or a host.
func cutName(text, also string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool {
		return r < utf8.RuneSelf && inWord(r) || strings.ContainsRune("-_.", r) || strings.ContainsRune(also, r)
	})
	return text[:len(text)-len(rest)], rest
}
