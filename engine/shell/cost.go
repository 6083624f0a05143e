package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The expand package cannot be interrupted, so the expansions that can take long are priced before they start.

// affordsBraces pays for a word's brace expansion. It reports false for a range such as {1..50000}, which need not be listed.
func (e *evaluation) affordsBraces(word *syntax.Word) bool {
	if !mayHaveBraces(word) {
		return true
	}
	e.w.step(extent(word) / 16)
	split := *word
	if !syntax.SplitBraces(&split) {
		return true
	}
	count := alternatives(&split)
	if count > maxFields {
		panic(overLimit("expansion (%d words from one)", maxFields))
	}
	e.w.step(count * len(split.Parts) / 8)
	return count > 0
}

func mayHaveBraces(word *syntax.Word) bool {
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && strings.Contains(lit.Value, "{")
	})
}

// alternatives counts the words that braces give, up to just over maxFields. It returns 0 if a range is too long.
func alternatives(word *syntax.Word) int {
	product := 1
	for _, part := range word.Parts {
		brace, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		sum := 0
		for _, element := range brace.Elems {
			n := alternatives(element)
			sum += n
			if n == 0 {
				return 0
			}
		}
		if brace.Sequence {
			sum = sequenceLength(brace)
		}
		product = min(product*sum, maxFields+1)
	}
	return product
}

func sequenceLength(brace *syntax.BraceExp) int {
	number := func(i int) float64 {
		text := brace.Elems[i].Lit()
		if n, err := strconv.ParseFloat(text, 64); err == nil || text == "" {
			return n
		}
		return float64(text[0])
	}
	length := max(number(1)-number(0), number(0)-number(1))
	if len(brace.Elems) > 2 {
		length /= max(number(2), -number(2), 1)
	}
	if length >= maxSequence {
		return 0
	}
	return int(length) + 1
}

// edits reports whether an expansion searches or rewrites the value, which takes far longer than copying it.
func edits(exp *syntax.ParamExp) bool {
	return exp.Repl != nil || exp.Slice != nil || exp.Exp != nil && exp.Exp.Op >= syntax.RemSmallSuffix
}

// affordsEdits pays for the edits that add has found, and reports false if one is too large to make.
func (e *evaluation) affordsEdits() bool {
	pending := e.edits
	e.edits = nil
	for _, exp := range pending {
		// The expand package panics at ${x@A$y}, which the parser lets through.
		malformed := exp.Exp != nil && exp.Exp.Op == syntax.OtherParamOps && (exp.Exp.Word == nil || len(exp.Exp.Word.Lit()) != 1)
		if exp.Excl || exp.Param == nil || malformed {
			return false
		}
		pattern := 8
		if exp.Repl != nil {
			pattern += e.size(exp.Repl.Orig)
		} else if exp.Exp != nil {
			pattern += e.size(exp.Exp.Word)
		}
		work := (64 + sizeOf((*environ)(e).get(exp.Param.Value))) * pattern
		if work > maxSearch {
			return false
		}
		e.w.step(4 + work/128)
	}
	return true
}

// size estimates the length of a word's expansion.
func (e *evaluation) size(word *syntax.Word) int {
	if word == nil {
		return 0
	}
	size := extent(word)
	e.w.step(size / 16)
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp:
			if node.Param == nil || node.Excl {
				size += maxSearch
			} else {
				size += sizeOf((*environ)(e).get(node.Param.Value))
			}
		case *syntax.CmdSubst:
			size += len(e.w.load(e.outputs[node]))
			return false
		}
		return true
	})
	return size
}

// extent is the length of a word as it was written.
func extent(word *syntax.Word) int {
	if len(word.Parts) == 0 {
		return 0
	}
	return max(int(word.End().Offset())-int(word.Pos().Offset()), 0)
}
