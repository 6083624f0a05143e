package githubplugin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin"
)

// closesIssue compiles `closesIssue: BOOL` and `closesIssue: {in: PLACES, value: BOOL}`.
func closesIssue(arg *config.Node) engine.Test {
	var places []string
	value := arg
	if arg.Kind == config.Map {
		arg.Entries("in", "value", "onUnknown")
		for _, item := range arg.Get("in").List() {
			places = append(places, item.OneOf("place", "title", "subject", "body", "message", "commits"))
		}
		value = arg.Get("value")
	}
	test := func(a *engine.Action) engine.Truth {
		if places == nil {
			return closesInAll(a, defaultPlace(a))
		}
		return closesInAll(a, places...)
	}
	if value == nil {
		return test
	}
	return engine.Boolean(test)(value)
}

// defaultPlace is the text of an action that GitHub reads for keywords.
func defaultPlace(a *engine.Action) string {
	if a.Kind == gitplugin.Push || a.Program() == "git" && a.Line().Is("push") {
		return "commits"
	}
	return "message"
}

func closesInAll(a *engine.Action, places ...string) engine.Truth {
	lacking := engine.False
	var findings []string
	for _, place := range places {
		answer, finding := closesIn(a, place)
		lacking = lacking.Or(answer.Not())
		if answer != engine.True {
			findings = append(findings, finding)
		}
	}
	a.Note(findingFact, strings.Join(findings, " "))
	return lacking.Not()
}

// closesIn judges one place. The finding is for an answer other than True.
func closesIn(a *engine.Action, place string) (answer engine.Truth, finding string) {
	if place == "commits" {
		return closesInCommits(a)
	}
	text, name := textIn(a, place)
	switch {
	case closes(a, text):
		return engine.True, ""
	case !shell.Known(text):
		return engine.Unknown, "The " + name + " cannot be known before the command runs: " + whyUnknown(a, name) + "."
	case strings.TrimSpace(text) == "":
		return engine.False, "No " + name + " is given."
	}
	return engine.False, "The " + name + " has no closing reference" + nearMiss(text) + "."
}

// nearMiss says, after a colon, why what was meant as a closing reference is none. It returns "" if text has no such thing.
func nearMiss(text string) string {
	would := func(oldNew ...string) bool {
		return references(strings.NewReplacer(oldNew...).Replace(strings.ToLower(text))) != nil
	}
	switch {
	case ClosingReferences(text) != nil:
		return ": an issue's URL must be on github.com or on the repository's own host"
	case would():
		return ": one in code, a comment or front matter does not count"
	case would(`\n`, "\n"):
		return `: a literal \n is joined to the keyword, so write a real line break`
	case would("/pull/", "/issues/"):
		return ": the URL is a pull request's, not an issue's"
	case would("#", " #", "gh-", "#"):
		return ": write the issue as #N, after a space"
	case would("*", "", "[", "", "]", "", "<http", "http", "`", "", "issues ", "", "issue ", ""):
		return ": no word or markup may stand between the keyword and the issue"
	case would("\n- ", " ", "\n* ", " ", "\n", " "):
		return ": the keyword and the issue must be on one line"
	}
	return ""
}

// textIn returns the text at a place, and the command's own word for that place.
func textIn(a *engine.Action, place string) (text, name string) {
	message, isCommit := a.Facts["message"]
	merges := a.Program() == "gh" && a.Line().Is("pr", "merge")
	switch {
	case place == "body":
	case place != "message" && isCommit:
		return a.Facts["subject"], "subject"
	case place != "message":
		return a.Facts["title"], titleFlag(a)
	case isCommit:
		return message, "message"
	case merges:
		return a.Facts["title"] + "\n\n" + a.Facts["body"], "message"
	}
	return a.Facts["body"], "body"
}

func whyUnknown(a *engine.Action, name string) string {
	file := a.Facts["bodyFile"]
	_, inline := FlagValue(a, name)
	switch {
	case name == "body" && file == "-":
		return "it comes from standard input, which steer can read only from a here-document, a file, echo or printf"
	case name == "body" && file != "":
		return cmp.Or(whyUnreadable(a, file), "steer cannot tell what "+file+" will hold, so write it in a command of its own")
	case !inline && a.Program() == "gh" && name != "message":
		return "gh would take it from elsewhere, so pass it with --" + name
	}
	return "part of it comes from another command, so write the reference out in full"
}

func closesInCommits(a *engine.Action) (answer engine.Truth, finding string) {
	messages, exact := gitplugin.OwnCommits(a)
	switch {
	case slices.ContainsFunc(messages, func(message string) bool { return closes(a, message) }):
		return engine.True, ""
	case !shell.Known(a.Facts["source"]):
		return engine.Unknown, "What is pushed cannot be known before the command runs: write its name out, or put refs/tags/ before a tag."
	case !exact || !shell.Known(strings.Join(messages, "")):
		return engine.Unknown, "The branch's commit messages cannot all be known before the command runs: " +
			"make the commits first, then push the branch in a command of its own."
	}
	return engine.False, "None of the branch's own commits has a closing reference" + nearMiss(strings.Join(messages, "\n.\n")) + "."
}

func hasOwnCommits(a *engine.Action) engine.Truth {
	messages, exact := gitplugin.OwnCommits(a)
	if len(messages) == 0 && !exact {
		return engine.Unknown
	}
	return engine.TruthOf(len(messages) > 0)
}

// closes reports whether text has a closing reference that GitHub will act on.
func closes(a *engine.Action, text string) bool {
	return slices.ContainsFunc(ClosingReferences(text), func(ref Reference) bool { return isGitHub(a, ref.Issue.Host) })
}

// isGitHub reports whether a URL's host is github.com, or the GitHub Enterprise host that origin or gh's --repo is on.
func isGitHub(a *engine.Action, host string) bool {
	host, _, _ = strings.Cut(strings.TrimPrefix(strings.ToLower(host), "www."), ":")
	if host == "" || host == "github.com" {
		return true
	}
	urls := gitplugin.Origin(a)
	if a.Program() == "gh" {
		given, _ := FlagValue(a, "repo")
		urls += "/" + given
	}
	return slices.Contains(strings.FieldsFunc(strings.ToLower(urls), isURLSeparator), host)
}

func isURLSeparator(r rune) bool { return r == '/' || r == ':' || r == '@' }

// misleadingKeyword judges as much of the text as is known.
func misleadingKeyword(a *engine.Action) engine.Truth {
	text, _ := textIn(a, "message")
	found := slips(text)
	if found == nil {
		return engine.False
	}
	a.Note(findingFact, describeSlips(found))
	a.Note(correctedFact, correctedLines(text, found))
	return engine.True
}
