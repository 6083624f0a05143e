package githubplugin

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin"
)

// The kinds of action that the plugin reports: one for each gh command that publishes a title or a body.
const (
	PRCreate     = "gh.pr.create"
	PREdit       = "gh.pr.edit"
	PRMerge      = "gh.pr.merge"
	PRRevert     = "gh.pr.revert"
	PRComment    = "gh.pr.comment"
	PRReview     = "gh.pr.review"
	IssueCreate  = "gh.issue.create"
	IssueEdit    = "gh.issue.edit"
	IssueComment = "gh.issue.comment"
)

// Facts that the predicates note for a rule's reason to show.
const (
	findingFact   = "finding"   // what is wrong, in whole sentences
	correctedFact = "corrected" // the misleading lines, put right
	vaultPathFact = "vaultPath" // a body file that would pass
)

var (
	ghKinds = []string{PRCreate, PREdit, PRMerge, PRRevert, PRComment, PRReview, IssueCreate, IssueEdit, IssueComment}

	ghFacts    = []string{"title", "body", "bodyFile", findingFact, correctedFact, vaultPathFact}
	ghBooleans = []string{"setsBody", "draft"}
	gitNotes   = []string{findingFact, correctedFact}
)

func kinds() []engine.Kind {
	all := append(make([]engine.Kind, 0, len(ghKinds)+3),
		engine.Kind{Name: gitplugin.Message, Facts: gitNotes},
		engine.Kind{Name: gitplugin.Push, Facts: gitNotes},
		engine.Kind{Name: engine.Exec, Facts: ghFacts, Booleans: ghBooleans},
	)
	for _, name := range ghKinds {
		all = append(all, engine.Kind{Name: name, Facts: ghFacts, Booleans: ghBooleans})
	}
	return all
}

func inspect(exec *engine.Action) []*engine.Action {
	if exec.Program() != "gh" {
		return nil
	}
	line := exec.Line()
	kind := "gh." + strings.Join(line.Sub, ".")
	if !slices.Contains(ghKinds, kind) {
		return nil
	}
	var actions []*engine.Action
	for _, file := range bodyFiles(exec) {
		actions = append(actions, exec.Derive(kind, textFacts(exec, file)))
	}
	exec.Facts = maps.Clone(actions[0].Facts)
	if line.Has("help", "dry-run", "disable-auto") {
		return nil
	}
	return actions
}

// bodyFiles returns what --body-file may name: "" for no file, "-", a path, or each match of a pattern,
// which is what the variable of `for file in notes/*.md` holds.
func bodyFiles(exec *engine.Action) []string {
	word, _ := exec.Line().Value("body-file")
	if word == "" || word == "-" {
		return []string{word}
	}
	file := Path(exec, word)
	if strings.ContainsAny(word, "*?[") && exec.Command.Stat(file) != shell.Regular {
		if matches, _ := filepath.Glob(file); matches != nil { // a bad pattern matches nothing
			return matches
		}
	}
	return []string{file}
}

// textFacts reads the title and the body as gh will. A file wins over --body.
func textFacts(exec *engine.Action, file string) map[string]string {
	line := exec.Line()
	creates := line.Spec.MainName() == "create"
	title, hasTitle := line.Value(titleFlag(exec))
	body, hasBody := line.Value("body")
	switch file {
	case "":
	case "-":
		body, hasBody = exec.Command.Stdin(), true
	default:
		body, hasBody = exec.Command.ReadFile(file), true
	}

	// create has no operands, so an unknown word there stands for flags.
	elsewhere := line.Has("fill", "fill-first", "fill-verbose", "recover", "editor") || creates && !shell.Known(strings.Join(line.Operands, ""))
	if !hasTitle && elsewhere {
		title = shell.Unknown
	}
	if !hasBody && (elsewhere || line.Has("template")) {
		body = shell.Unknown
	}
	draft := strconv.FormatBool(line.Has("draft"))
	if value, _ := line.Value("draft"); !shell.Known(value) {
		draft = shell.Unknown
	}
	return map[string]string{
		"title": title, "body": strings.TrimPrefix(strings.ReplaceAll(body, "\r\n", "\n"), "\uFEFF"), "bodyFile": file,
		"setsBody": strconv.FormatBool(hasBody || creates), "draft": draft,
	}
}

func titleFlag(a *engine.Action) string {
	if a.Line().Is("pr", "merge") {
		return "subject"
	}
	return "title"
}

// FlagValue returns the value that an action's command gives a flag, and whether the flag is in effect.
// The name is any of the flag's spellings, with or without dashes. The last value wins, and may hold shell.Unknown.
func FlagValue(a *engine.Action, name string) (string, bool) {
	return a.Line().Value(strings.TrimLeft(name, "-"))
}

// Path returns the absolute path of the file that a word of an action's command names.
// It holds shell.Unknown if the word does, or if the word is relative and the directory is not known.
func Path(a *engine.Action, word string) string {
	dir := a.Dir
	if dir == "" {
		dir = shell.Unknown
	}
	path := shell.Resolve(dir, word)
	// For a program, ".." leaves the real directory and not a link to it.
	if strings.Contains(word, "..") && (a.Command == nil || !a.Command.Changed(path)) {
		if physical, err := filepath.EvalSymlinks(dir); err == nil {
			return shell.Resolve(physical, word)
		}
	}
	return path
}
