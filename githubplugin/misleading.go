package githubplugin

import (
	"slices"
	"strings"
)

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
	if quotesCommit(text) {
		subject, _, _ := strings.Cut(text, "\n")
		text = strings.Repeat(" ", len(subject)) + text[len(subject):]
	}
	refs := references(text)
	closed := map[string]bool{}
	for _, ref := range refs {
		closed[strings.ToLower(ref.Issue.String())] = true
	}
	var found []slip
	from := 0
	for _, ref := range refs {
		before := text[from:ref.Start]
		from = ref.End
		if denied(before, ref.Keyword) || qualified(text[ref.End:]) {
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

// quotesCommit reports whether a message's subject is git's copy of another commit's. Its author did not write it,
// and --autosquash finds the other commit by it.
func quotesCommit(message string) bool {
	return slices.ContainsFunc([]string{"fixup! ", "squash! ", "amend! ", `Revert "`, `Reapply "`}, func(mark string) bool {
		return strings.HasPrefix(message, mark)
	})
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
	if list != nil && startsPredicate(rest) {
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
			": GitHub acts on the keyword and ignores the words around it.")
	}
	if open != nil {
		sentences = append(sentences, "This text would leave "+strings.Join(open, ", ")+" open: GitHub needs a keyword before each issue.")
	}
	return strings.Join(sentences, " ")
}
