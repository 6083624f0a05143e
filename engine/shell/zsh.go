package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// fromZsh rewrites zsh's words, in place, as the bash words that mean the same. Those it leaves will be Unknown.
func fromZsh(stmt *syntax.Stmt) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				break
			}
			if lit, ok := node.Args[0].Parts[0].(*syntax.Lit); ok && len(lit.Value) > 1 { // =git is git's path
				lit.Value = strings.TrimPrefix(lit.Value, "=")
			}
		case *syntax.Word:
			dropQualifiers(node)
		case *syntax.DblQuoted:
			for _, part := range node.Parts {
				if exp, ok := part.(*syntax.ParamExp); ok {
					wholeArray(exp, "*")
				}
			}
		case *syntax.ParamExp:
			node.Split, node.GlobSubst = syntax.OptUnset, syntax.OptUnset
			wholeArray(node, "@")
			fromOne(node)
		}
		return true
	})
}

func literalWord(text string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
}

// wholeArray makes $name stand for every element, not the first.
func wholeArray(exp *syntax.ParamExp, index string) {
	if exp.Param != nil && syntax.ValidName(exp.Param.Value) && exp.Index == nil && !exp.Length && exp.Slice == nil && exp.Exp == nil {
		exp.Index = literalWord(index)
	}
}

// fromOne renumbers a subscript, since zsh counts from one.
func fromOne(exp *syntax.ParamExp) {
	index := ""
	if word, ok := exp.Index.(*syntax.Word); ok {
		index = word.Lit()
	}
	switch n, _ := strconv.Atoi(index); {
	case n > 0:
		exp.Index, exp.Short = literalWord(strconv.Itoa(n-1)), false
	case index == "@" || index == "*":
		exp.Short = false
	case exp.Index != nil || exp.Length:
		exp.Flags = &syntax.Lit{}
	}
}

// dropQualifiers makes *(N) into *, which matches at least as much.
func dropQualifiers(word *syntax.Word) {
	if len(word.Parts) == 0 {
		return
	}
	last := len(word.Parts) - 1
	switch part := word.Parts[last].(type) {
	case *syntax.Lit:
		i := strings.LastIndexByte(part.Value, '(')
		if i >= 0 && i+last > 0 && strings.HasSuffix(part.Value, ")") && !strings.ContainsAny(part.Value[max(i-1, 0):], `|\`) {
			part.Value = part.Value[:i]
		}
	case *syntax.ExtGlob:
		if part.Op == syntax.GlobZeroOrMore && !strings.ContainsAny(part.Pattern.Value, "|$`") {
			word.Parts[last] = &syntax.Lit{Value: "*"}
		}
	}
}

// zshPrint predicts the print builtin.
func (c *Command) zshPrint(args []string) string {
	line := builtinLine(args)
	for _, flag := range line.Flags {
		if !listed(" r l n ", flag.Names) {
			return Unknown
		}
	}
	text := strings.Join(line.Operands, " ")
	if line.Has("l") {
		text = strings.Join(line.Operands, "\n")
	}
	if !line.Has("r") {
		text = c.w.printf([]string{"%b", text})
	}
	if line.Has("n") {
		return text
	}
	return text + "\n"
}
