package shim

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/steer/steer/shim/internal/literal"
)

// onlySetsUp reports whether a script does no more than prepare the shell that it runs in.
// It goes by the syntax alone: following the state of Codex's long set-up would take more time than running it.
func onlySetsUp(script string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return false
	}
	text := func(word *syntax.Word) string {
		if lit := word.Lit(); lit != "" {
			return strings.TrimPrefix(lit, `\`)
		}
		return strings.Join(literal.Words(script[word.Pos().Offset():word.End().Offset()]), " ")
	}
	only := true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			only = only && setsUp(node.Args, text)
		case *syntax.Redirect:
			target := text(node.Word)
			only = only && (target == "/dev/null" || target == "/proc/self/coredump_filter" || len(target) == 1 && strings.HasSuffix(node.Op.String(), "&"))
		case *syntax.FuncDecl:
			only = false
		}
		return only
	})
	return only
}

// setsUp judges one call. Text gives a word's value, or "" if it has anything to expand.
func setsUp(words []*syntax.Word, text func(*syntax.Word) string) bool {
	if len(words) == 0 {
		return true
	}
	switch name, args := text(words[0]), words[1:]; name {
	case "builtin", "command":
		return setsUp(args, text)
	case "exec":
		return len(args) == 0
	case "eval":
		return len(args) == 1 && text(args[0]) != "" && onlySetsUp(text(args[0]))
	case "source", ".":
		return len(args) == 1 && strings.Contains(text(args[0]), "snapshots/")
	default:
		return slices.Contains(setupBuiltins, name)
	}
}

var setupBuiltins = []string{
	"[", "unset", "export", ":", "break", "cd", "continue", "echo", "exit", "false", "printf", "return", "set", "setopt", "shift",
	"shopt", "test", "true", "unalias",
}
