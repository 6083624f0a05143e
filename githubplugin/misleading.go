package githubplugin

import (
	"slices"
	"strings"
	"unicode"
)

// Word lists, each word between spaces.
const (
	// denials deny whatever stands around them. Those that depend on a neighbour are in denies.
	denials = " never cannot neither nor dont doesnt didnt wont cant isnt "
	// fillers may stand between a denial and its keyword, as in "is not yet meant to fully fix".
	fillers = " yet fully completely entirely quite really actually necessarily directly properly totally truly" +
		" currently automatically itself by on its own alone to be been a going meant intended" +
		" supposed expected able enough sufficient try trying attempt attempting aim claim or "
	// verbs show that the issue before them starts a clause of its own, as in "Fixes #1, #2 is next".
	verbs = " is isn't are aren't was wasn't were will won't would can can't cannot could may might should must has hasn't" +
		" have had does doesn't did remains remain stays stay still needs need tracks track covers cover follows follow" +
		" comes come depends requires continues waits gets left deferred pending next later "
)

func among(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// slip is a place where a text will not do what it says. Putting insert at offset at corrects it.
type slip struct {
	issue  Issue
	closes bool // the issue is closed against the author's word; otherwise it is left open
	at     int
	insert string
}

// slips finds keywords that are denied, and issues that share another's keyword. They come in order.
func slips(markdown string) []slip {
	text := prose(markdown)
	refs := references(text)
	closed := map[string]bool{}
	for _, ref := range refs {
		closed[strings.ToLower(ref.Issue.String())] = true
	}
	var found []slip
	from := 0
	for _, ref := range refs {
		before := text[from:ref.Start]
		if from = ref.End; denied(before, ref.Keyword) {
			// GitHub wants the issue straight after the keyword, so one word between them disarms it.
			at := ref.End - len(strings.TrimLeft(text[ref.Start+len(ref.Keyword):ref.End], ": \t"))
			insert := "issue "
			if text[at-1] == ':' {
				insert = " issue "
			}
			found = append(found, slip{ref.Issue, true, at, insert})
			continue
		}
		for _, s := range listedAfter(text, ref) {
			if name := strings.ToLower(s.issue.String()); !closed[name] {
				found, closed[name] = append(found, s), true
			}
		}
	}
	return found
}

// denied reports whether the words that lead up to a keyword, in its own clause, deny it.
func denied(before, keyword string) bool {
	words := clauseWords(before + keyword)
	for i := len(words) - 2; i >= 0; i-- {
		if denies(words, i) {
			return true
		}
		if !among(fillers, words[i]) && !isKeyword(words[i]) {
			break
		}
	}
	return false
}

// denies reports whether word i says that what the last word stands for is not done, or not wholly.
func denies(words []string, i int) bool {
	previous, adjacent := "", i == len(words)-2
	if i > 0 {
		previous = words[i-1]
	}
	switch word := words[i]; word {
	case "not":
		return previous != "or" && previous != "why"
	case "longer":
		return previous == "no"
	case "here", "this", "these":
		return adjacent && (previous == "nothing" || previous == "of" && i > 1 && words[i-2] == "none")
	case "fail", "fails", "failed", "unable":
		return words[i+1] == "to"
	case "partially", "partly":
		return adjacent
	case "partial":
		return adjacent && words[i+1] == "fix"
	default:
		return among(denials, word) || strings.HasSuffix(word, "n't")
	}
}

// clauseWords returns the words of the clause that text ends with, in lower case and without emphasis.
func clauseWords(text string) []string {
	text = text[max(0, len(text)-200):]
	// A line break continues a sentence only if it looks wrapped: no blank line, list mark or capital follows it.
	lines := strings.Split(text, "\n")
	first := len(lines) - 1
	for first > 0 && startsLower(lines[first]) && strings.TrimSpace(lines[first-1]) != "" {
		first--
	}
	text = strings.NewReplacer("’", "'", "*", "", "_", "", "auto-", "", "--", ".", " - ", ".",
		"(yet)", "", ", yet,", "", ", by itself,", "", ", on its own,", "").Replace(strings.ToLower(strings.Join(lines[first:], " ")))
	earlier := strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsSpace(r) || r == '\'' || r == '-' })
	return strings.Fields(text[len(earlier):])
}

func startsLower(line string) bool {
	return strings.IndexFunc(strings.TrimSpace(line), unicode.IsLower) == 0
}

// listedAfter returns the issues that follow a reference as a list, which its keyword does not reach.
func listedAfter(text string, ref Reference) []slip {
	insert := strings.ToLower(ref.Keyword) + " "
	var list []slip
	clause := 0 // where in the list a new clause could start
	rest := text[ref.End:]
	for {
		next := afterSeparator(rest)
		issue, size := issueAt(next)
		if size == 0 || len(next) == len(rest) {
			break
		}
		if strings.Contains(rest[:len(rest)-len(next)], ",") {
			clause = len(list)
		}
		list, rest = append(list, slip{issue, false, len(text) - len(next), insert}), next[size:]
	}
	rest = strings.TrimLeft(rest, " \t")
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || r == '\'' || r == '’' }))]
	if among(verbs, strings.ReplaceAll(strings.ToLower(word), "’", "'")) || word == "'s" {
		return list[:clause]
	}
	return list
}

// afterSeparator skips what joins the items of a list. The list goes on past a line's end only after a comma or a word.
func afterSeparator(text string) string {
	const blank = " \t"
	text = strings.TrimLeft(text, blank)
	for _, joint := range []string{",", "&", "/", "+", "and ", "and\n", "also ", "plus "} {
		if len(text) >= len(joint) && strings.EqualFold(text[:len(joint)], joint) {
			text = strings.TrimLeft(text[len(strings.TrimSpace(joint)):], blank)
			text = strings.TrimLeft(strings.TrimPrefix(text, "\n"), blank)
		}
	}
	return text
}

// correct returns the text with its slips put right.
func correct(text string, found []slip) string {
	var out strings.Builder
	from := 0
	for _, s := range found {
		out.WriteString(text[from:s.at] + s.insert)
		from = s.at
	}
	return out.String() + text[from:]
}

// correctedLines returns only the lines that correct changes, as they should read.
func correctedLines(text string, found []slip) string {
	old := strings.Split(text, "\n")
	var changed []string
	for i, line := range strings.Split(correct(text, found), "\n") {
		if line != old[i] {
			changed = append(changed, strings.TrimSpace(line))
		}
	}
	return strings.Join(changed, "\n")
}

// describeSlips says what GitHub will do.
func describeSlips(found []slip) string {
	var closed, open []string
	for _, s := range found[:min(len(found), 20)] {
		if s.closes {
			closed = append(closed, s.issue.String())
		} else {
			open = append(open, s.issue.String())
		}
	}
	var sentences []string
	if closed != nil {
		sentences = append(sentences, "This text would close "+strings.Join(slices.Compact(closed), ", ")+
			": GitHub acts on the keyword and ignores the words before it.")
	}
	if open != nil {
		sentences = append(sentences, "This text would leave "+strings.Join(open, ", ")+" open: GitHub needs a keyword before each issue.")
	}
	return strings.Join(sentences, " ")
}
