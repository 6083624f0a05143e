package hooks

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
)

const placeholder = "{files}"

// maxScript keeps a script under Linux's limit of 128 KiB for one argument, with room for a tool that passes its own on.
const maxScript = 96 << 10

// script is a job's shell text, cut where the files go.
type script []string

// readScript takes the placeholder only where it is a whole word of a command. Anywhere else,
// such as inside quotes or a here-document, no quoting could keep a file's name from becoming syntax.
func readScript(n *config.Node) script {
	text := strings.TrimSpace(n.Str())
	if n != nil && n.Kind == config.Scalar && text == "" {
		n.Problemf("run is empty")
	}
	for _, foreign := range []string{"{staged_files}", "{push_files}", "{all_files}", "{file}"} {
		if occurrences(text, foreign) > 0 {
			n.Problemf("unknown placeholder %s; did you mean %s?", foreign, placeholder)
		}
	}
	left := occurrences(text, placeholder)
	if left == 0 {
		return script{text}
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
	if err != nil {
		n.Problemf("run is not valid shell: %v", err)
		return nil
	}
	var parts script
	done := uint(0)
	cut := func(words []*syntax.Word) {
		for _, word := range words {
			start, end := word.Pos().Offset(), word.End().Offset()
			if w := text[start:end]; start >= done && (w == placeholder || w == `"`+placeholder+`"` || w == `'`+placeholder+`'`) {
				parts, done, left = append(parts, text[done:start]), end, left-1
			}
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Comment:
			left -= occurrences(node.Text, placeholder)
		case *syntax.CallExpr:
			cut(node.Args)
		case *syntax.WordIter:
			cut(node.Items)
		case *syntax.CmdSubst:
			return !node.Backquotes
		case *syntax.Redirect:
			return node.Hdoc == nil
		}
		return true
	})
	if left > 0 {
		n.Problemf("%s must stand alone as a command's argument, outside quotes and backticks; steer quotes each name itself", placeholder)
	}
	return append(parts, text[done:])
}

// occurrences leaves out shell variables, such as ${files}.
func occurrences(text, word string) int {
	return strings.Count(text, word) - strings.Count(text, "$"+word)
}

func (s script) takesFiles() bool { return len(s) > 1 }

// stages reports whether the text plainly runs "git add", one of its synonyms, or lint-staged.
func (s script) stages() bool {
	text := strings.Join(s, placeholder)
	if !strings.Contains(text, "git ") && !strings.Contains(text, "lint-staged") {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return false
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		for i := 0; ok && i < len(call.Args); i++ { // xargs, find or npx may come first
			program, _, _ := strings.Cut(path.Base(call.Args[i].Lit()), "@")
			if program == "lint-staged" || program == "git" && i+1 < len(call.Args) &&
				slices.Contains([]string{"add", "stage", "update-index"}, call.Args[i+1].Lit()) {
				return true
			}
		}
	}
	return false
}

// flags makes a script of several lines stop at the first that fails.
func (s script) flags() string {
	if strings.Contains(strings.Join(s, ""), "\n") {
		return "-ec"
	}
	return "-c"
}

// expand returns the text to run: more than one if the files do not fit on one command line.
func (s script) expand(files []string) []string {
	if !s.takesFiles() {
		return s
	}
	room := (maxScript - len(strings.Join(s, ""))) / (len(s) - 1)
	var texts, batch []string
	size := 0
	flush := func() { texts, batch, size = append(texts, strings.Join(s, strings.Join(batch, " "))), nil, 0 }
	for _, file := range files {
		if strings.IndexAny(file, "-+@") == 0 { // a flag, or a file of arguments
			file = "./" + file
		}
		word := shell.Quote(file)
		if size > 0 && size+len(word) > room {
			flush()
		}
		batch, size = append(batch, word), size+len(word)+1
	}
	flush()
	return texts
}
