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
	// fillers may stand between a denial and its keyword, as in "is not yet meant to fix". So may most adverbs in -ly.
	fillers = " yet quite always however even auto itself by on its own alone to be been a going meant intended" +
		" supposed expected able enough sufficient try trying attempt attempting aim claim or "
	// notFillers end in -ly, but affirm, as in "not only fixes", or are no adverbs.
	notFillers = " only merely simply solely apply reply supply rely comply multiply imply "
	// postponers put one of the changes in the future, as in "a later commit will fix".
	changes    = " follow-up followup pr prs request commit commits change changes patch "
	postponers = " follow-up followup later future next separate subsequent another "
	// verbs show that the issue before them starts a clause of its own, as in "Fixes #1, #2 is next".
	verbs = " 's is isn't are aren't was wasn't were will won't would can can't cannot could may might should must has hasn't" +
		" have had does doesn't did remains remain stays stay still needs need tracks track covers cover follows follow" +
		" comes come depends requires continues waits gets left deferred pending next later broke made took brought "
	// objects show that the word before them is a verb, if it ends like one and is not among the notVerbs.
	objects  = " the a an it its this that these those them "
	notVerbs = " as across plus besides towards unless thus perhaps "
)

func among(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// denied reports whether the words that lead up to a keyword, in its own clause, deny it.
func denied(before, keyword string) bool {
	words := wordsBefore(before + keyword)
	for i := len(words) - 2; i >= 0; i-- {
		if denies(words, i) {
			return true
		}
		word := words[i]
		if adverb := strings.HasSuffix(word, "ly") && !among(notFillers, word); !adverb && !among(fillers, word) && !isKeyword(word) {
			break
		}
	}
	return false
}

// denies reports whether word i says that what the last word stands for is not done, or not wholly, or not now.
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
	case "fail", "fails", "failed", "unable", "yet":
		return words[i+1] == "to"
	case "partially", "partly":
		return adjacent
	case "partial":
		return adjacent && words[i+1] == "fix"
	case "will":
		subject := words[max(0, i-3):i]
		return among(changes, previous) && !slices.Contains(subject, "this") &&
			slices.ContainsFunc(subject, func(w string) bool { return among(postponers, w) })
	default:
		return among(denials, word) || strings.HasSuffix(word, "n't")
	}
}

// qualified reports whether the text after a reference takes part of it back, as in "Fixes #1 (partially)".
func qualified(after string) bool {
	words := strings.Join(wordsAfter(strings.TrimLeft(after, " \t(,")), " ")
	return slices.Contains([]string{"partial", "partially", "partly", "in part"}, strings.TrimPrefix(words, "only "))
}

// startsPredicate reports whether the text after an issue makes that issue the subject of a clause.
func startsPredicate(after string) bool {
	words := append(wordsAfter(after), "", "")
	inflected := strings.HasSuffix(words[0], "s") || strings.HasSuffix(words[0], "ed")
	return among(verbs, words[0]) || inflected && !among(notVerbs, words[0]) && among(objects, words[1])
}

// clauseLimit is how many bytes of a clause are read, which keeps the scan of a text linear.
const clauseLimit = 200

// wordsBefore returns the words of the clause that text ends with. The last is split at hyphens, as in "Does-not-fix".
func wordsBefore(text string) []string {
	// A line break continues a sentence only if it looks wrapped: no blank line, list mark or capital follows it.
	lines := strings.Split(text[max(0, len(text)-clauseLimit):], "\n")
	first := len(lines) - 1
	for first > 0 && startsLower(lines[first]) && strings.TrimSpace(lines[first-1]) != "" {
		first--
	}
	text = plain(strings.Join(lines[first:], " "))
	words := strings.Fields(text[len(strings.TrimRightFunc(text, inClause)):])
	last := len(words) - 1 // text ends with a keyword, so there is one
	return append(words[:last], strings.Split(words[last], "-")...)
}

// wordsAfter returns the words that text starts with, up to the end of the clause or of the line.
func wordsAfter(text string) []string {
	text, _, _ = strings.Cut(text[:min(len(text), clauseLimit)], "\n")
	text = plain(text)
	return strings.Fields(strings.TrimSuffix(text, strings.TrimLeftFunc(text, inClause)))
}

// plain returns text in lower case, without emphasis and asides, and with dashes as full stops.
func plain(text string) string {
	return strings.NewReplacer("’", "'", "*", "", "_", "", "--", ".", " - ", ".",
		"(yet)", "", ", yet,", "", ", however,", "", ", by itself,", "", ", on its own,", "").Replace(strings.ToLower(text))
}

func inClause(r rune) bool { return unicode.IsLetter(r) || unicode.IsSpace(r) || r == '\'' || r == '-' }

func startsLower(line string) bool {
	return strings.IndexFunc(strings.TrimSpace(line), unicode.IsLower) == 0
}
