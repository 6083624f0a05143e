package engine

import "strings"

// start is literal text with which a match can begin. Compiling a pattern costs more than the rest of
// judging a command, and most commands hold none of a pattern's starts.
type start struct {
	literal  string
	anchored bool // at the beginning of the text only
}

func (s start) in(text string) bool {
	if s.anchored {
		return strings.HasPrefix(text, s.literal)
	}
	return strings.Contains(text, s.literal)
}

// startsOf returns starts of which every match has one. Where it cannot tell, that is the empty text.
func startsOf(source string) []start {
	// These change what the rest of the pattern means.
	for rest, found := source, true; found; {
		if _, rest, found = strings.Cut(rest, "(?"); found && strings.IndexAny(rest, ":=!<") != 0 {
			return []start{{}}
		}
	}
	var starts []start
	branches, _ := alternatives(source)
	for _, branch := range branches {
		branch, anchored := strings.CutPrefix(branch, "^")
		for _, literal := range literals(strings.TrimPrefix(branch, `\b`)) {
			starts = append(starts, start{literal, anchored})
		}
	}
	return starts
}

// literals returns the text that a branch begins with, or one for each way through a group that it begins with.
func literals(branch string) []string {
	optional := func(rest string) bool { return strings.IndexAny(rest, "*?{") == 0 }
	if inner, ok := strings.CutPrefix(branch, "("); ok {
		inner = strings.TrimPrefix(inner, "?:")
		options, rest := alternatives(inner)
		if strings.HasPrefix(inner, "?") || optional(rest) {
			return []string{""}
		}
		var all []string
		for _, option := range options {
			all = append(all, literals(option)...)
		}
		return all
	}
	end := strings.IndexFunc(branch, func(r rune) bool { return r > '~' || strings.ContainsRune(`\.+*?()[]{}^$`, r) })
	if end < 0 {
		return []string{branch}
	}
	if end > 0 && optional(branch[end:]) {
		end--
	}
	return []string{branch[:end]}
}

// alternatives splits a pattern at each | outside parentheses, up to an unopened ")". It also returns what follows that.
func alternatives(source string) (branches []string, rest string) {
	from, depth := 0, 0
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '\\':
			i++
		case '[':
			// Where a class ends takes a parser to tell, and matters only if there is more to split.
			if strings.Contains(source[i:], "|") {
				return []string{""}, ""
			}
			return append(branches, source[from:i]+"."), "?"
		case '(':
			depth++
		case ')':
			depth--
			if depth < 0 {
				return append(branches, source[from:i]), source[i+1:]
			}
		case '|':
			if depth == 0 {
				branches, from = append(branches, source[from:i]), i+1
			}
		}
	}
	return append(branches, source[from:]), ""
}
