package scripts

import (
	"iter"
	"slices"
	"strings"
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

// namesGuarded reports whether text names git together with a verb that some rule may be about.
func (s *script) namesGuarded(text string) bool {
	return namesGit(text) && slices.ContainsFunc(s.guardedVerbs(), func(verb string) bool { return names(text, verb) })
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
