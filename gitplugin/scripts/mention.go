package scripts

import (
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// verbs are the git subcommands that rules judge through actions, and the setting that switches hooks off.
var verbs = []string{"push", "commit", "merge", "pull", "cherry-pick", "revert", "am", "hookspath", "hooksPath"}

// guardedVerbs adds the subcommands that the rules in force name.
func (s *script) guardedVerbs() []string {
	all := slices.Clone(verbs)
	for _, rule := range s.exec.Check.Engine.Rules {
		for _, words := range rule.Commands() {
			if words[0] == "git" && len(words) > 1 {
				all = append(all, words[1])
			}
		}
	}
	return all
}

// namesGuarded reports whether text and the script's arguments name git together with a verb that some rule may be about.
// An argument counts only as a whole word, so that a message or a path does not.
func (s *script) namesGuarded(text string) bool {
	named := func(word string) bool {
		return names(text, word) || slices.ContainsFunc(s.args, func(arg string) bool {
			return arg == word || strings.HasPrefix(arg, "git ") && names(arg, word)
		})
	}
	return named("git") && slices.ContainsFunc(s.guardedVerbs(), named)
}

// withoutComments returns a shell script less its comments, or as it is if it does not parse.
func withoutComments(text string) string {
	var bare strings.Builder
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil || syntax.NewPrinter().Print(&bare, file) != nil {
		return text
	}
	return bare.String()
}

func namesGit(text string) bool { return names(text, "git") }

func names(text, word string) bool {
	for range mentions(text, word) {
		return true
	}
	return false
}

// mentions yields where a word stands alone or as part of a name: git, GIT_DIR, runGit and "\ngit", but not digit or github.
func mentions(text, word string) iter.Seq[int] {
	lower := func(i int) bool { return i >= 0 && i < len(text) && text[i] >= 'a' && text[i] <= 'z' }
	upper := func(i int) bool { return i >= 0 && i < len(text) && text[i] >= 'A' && text[i] <= 'Z' }
	return func(yield func(int) bool) {
		for _, spelling := range []string{word, strings.ToUpper(word[:1]) + word[1:], strings.ToUpper(word)} {
			for end := 0; ; {
				found := strings.Index(text[end:], spelling)
				if found < 0 {
					break
				}
				start := end + found
				end = start + len(spelling)
				starts := !upper(start-1) && (upper(start) || !lower(start-1)) || start > 1 && text[start-2] == '\\'
				starts = starts || strings.HasSuffix(text[:end], "pygit") || strings.HasSuffix(text[:end], "nodegit")
				if starts && !lower(end) && (!upper(end) || lower(end-1)) && !yield(start) {
					return
				}
			}
		}
	}
}
