// Package literal reads shell words that hold quoting and nothing to expand.
package literal

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Words unquotes a list of words. It returns nil if the text is anything more than that.
func Words(text string) []string {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil || !plain(word.Parts) {
			return nil
		}
		words = append(words, word)
	}
	fields, err := expand.Fields(&expand.Config{}, words...)
	if err != nil {
		return nil
	}
	return fields
}

func plain(parts []syntax.WordPart) bool {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
		case *syntax.DblQuoted:
			if !plain(part.Parts) {
				return false
			}
		default:
			return false
		}
	}
	return true
}
