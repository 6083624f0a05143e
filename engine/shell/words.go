package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// constant returns the text of a word that needs only its quotes removed. Most words are such.
func constant(word *syntax.Word) (text string, ok bool) {
	if len(word.Parts) == 1 {
		return constantPart(word.Parts[0])
	}
	var joined strings.Builder
	for _, part := range word.Parts {
		if text, ok = constantPart(part); !ok {
			return "", false
		}
		joined.WriteString(text)
	}
	return joined.String(), true
}

func constantPart(part syntax.WordPart) (text string, ok bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		return part.Value, !strings.ContainsAny(part.Value, `\{~`)
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		if len(part.Parts) == 0 {
			return "", true
		}
		if lit, ok := part.Parts[0].(*syntax.Lit); ok && len(part.Parts) == 1 {
			return lit.Value, !strings.Contains(lit.Value, `\`)
		}
	}
	return "", false
}

// quotedScalar expands "$name", "${name-}" and "${name+text}", the next most common words, without the expand package's set-up.
func (e *evaluation) quotedScalar(word *syntax.Word) (text string, ok bool) {
	quoted, ok := word.Parts[0].(*syntax.DblQuoted)
	if !ok || len(word.Parts) > 1 || len(quoted.Parts) != 1 {
		return "", false
	}
	exp, ok := quoted.Parts[0].(*syntax.ParamExp)
	if !ok || exp.Param == nil || !syntax.ValidName(exp.Param.Value) || exp.Excl || exp.Length || exp.IsSet || exp.Width ||
		exp.Flags != nil || exp.Index != nil || exp.Modifiers != nil || exp.Slice != nil || exp.Repl != nil {
		return "", false
	}
	variable := e.w.lookup(e.state, exp.Param.Value)
	text = variable.Str
	if exp.Exp != nil {
		switch operand := exp.Exp.Word; {
		case exp.Exp.Op == syntax.DefaultUnset && operand == nil:
		case exp.Exp.Op != syntax.AlternateUnset || operand == nil || operand.Lit() == "" || strings.Contains(operand.Lit(), `\`):
			return "", false
		case !Known(text):
			text = Unknown
		case variable.Set:
			text = operand.Lit()
		}
	}
	e.w.step(1 + len(text)/256)
	e.names = append(e.names, exp.Param.Value)
	return text, variable.Kind != expand.Indexed
}

// fields expands words from left to right, walking the substitutions in each. It does not match patterns against files.
func (e *evaluation) fields(sc scope, words ...*syntax.Word) []string {
	e.w.step(len(words) / 8)
	fields := make([]string, 0, len(words))
	for _, word := range words {
		start := len(fields)
		if text, ok := constant(word); ok {
			e.w.step(len(text) / 256)
			fields = append(fields, text)
		} else if text, ok := e.quotedScalar(word); ok {
			fields = append(fields, text)
		} else {
			e.add(sc, word)
			fields = e.expand(fields, word)
		}
		ranged := func(pattern string) bool { return strings.Contains(fields[start], pattern) }
		if slices.ContainsFunc(fields[start:], hasGlob) && !mayGlob(word) && !slices.ContainsFunc(sc.patterns, ranged) {
			e.quoted = append(e.quoted, fields[start:]...)
		}
	}
	return fields
}

// expand appends the fields of one word.
func (e *evaluation) expand(fields []string, word *syntax.Word) []string {
	if !e.affordsBraces(word) || !e.affordsEdits() {
		e.loose = true
		return append(fields, Unknown)
	}
	start := len(fields)
	for field, err := range expand.FieldsSeq(e.cfg(), word) {
		if failed(err) {
			fields, e.tainted = fields[:start], true
			break
		}
		e.w.spend(len(field))
		e.w.step((len(fields) - start) % 2)
		fields = append(fields, field)
		if len(fields)-start > maxFields {
			panic(overLimit("expansion (%d words from one)", maxFields))
		}
	}
	if !e.tainted {
		return fields
	}
	e.loose = e.loose || maySplit(word.Parts, false)
	// An operator such as ${x%.*} may have cut the marker off.
	if !slices.ContainsFunc(fields[start:], unknown) {
		return append(fields[:start], Unknown)
	}
	return fields
}

// maySplit reports whether the number of fields that a word gives depends on what it expands.
func maySplit(parts []syntax.WordPart, quoted bool) bool {
	return slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			return maySplit(part.Parts, true)
		case *syntax.ParamExp:
			return !quoted || part.Index != nil || part.Param == nil || part.Param.Value == "@"
		case *syntax.CmdSubst:
			return !quoted
		}
		return false
	})
}

// mayGlob reports whether a word has, outside quotes, a pattern character or an expansion that could give one.
func mayGlob(word *syntax.Word) bool {
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.SglQuoted, *syntax.DblQuoted:
			return false
		case *syntax.Lit:
			for i := 0; i < len(part.Value); i++ {
				if part.Value[i] == '\\' {
					i++
				} else if hasGlob(part.Value[i : i+1]) {
					return true
				}
			}
			return false
		}
		return true
	})
}
