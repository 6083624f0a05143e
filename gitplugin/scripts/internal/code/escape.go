package code

import (
	"strconv"
	"strings"
)

// split decodes the inside of a string into token.parts.
func split(lang Language, text string, how quoting) []string {
	var parts []string
	var plain strings.Builder
	for text != "" {
		size := 1
		switch c := text[0]; {
		case c == '\\' && how != verbatim && len(text) > 1:
			var decoded string
			decoded, size = unescape(text, how)
			plain.WriteString(decoded)
		case how != interpolated:
			plain.WriteByte(c)
		case lang == Python && (strings.HasPrefix(text, "{{") || strings.HasPrefix(text, "}}")):
			plain.WriteByte(c)
			size = 2
		default:
			if expression, n := embedded(lang, text); n > 0 {
				parts, size = append(parts, plain.String(), expression), n
				plain.Reset()
			} else {
				plain.WriteByte(c)
			}
		}
		text = text[min(size, len(text)):]
	}
	return append(parts, plain.String())
}

func unescape(text string, how quoting) (decoded string, size int) {
	switch c := text[1]; {
	case how == single && c != '\\' && c != '\'':
		return `\`, 1
	case c == '\n':
		return "", 2
	}
	if r, _, tail, err := strconv.UnquoteChar(text, 0); err == nil {
		return string(r), len(text) - len(tail)
	}
	return text[1:2], 2
}

// embedded returns the expression that starts text, if one does, and how many bytes it takes up.
func embedded(lang Language, text string) (expression string, size int) {
	braced := func(i int) (string, int) {
		end := braceEnd(text, i)
		return text[i+1 : end], end + 1
	}
	sigils := lang == Perl || lang == PHP
	switch {
	case lang == Python && text[0] == '{', lang == PHP && strings.HasPrefix(text, "{$"):
		return braced(0)
	case lang == JavaScript && strings.HasPrefix(text, "${"), lang == Ruby && strings.HasPrefix(text, "#{"):
		return braced(1)
	case sigils && strings.HasPrefix(text, "${"):
		expression, size = braced(1)
		return "$" + expression, size
	case sigils && (text[0] == '$' || text[0] == '@' && lang == Perl):
		if size = nameEnd(text, 1); size == 1 {
			return "", 0
		}
		if rest := text[size:]; strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "->") {
			return "", size + strings.IndexAny(rest[:min(len(rest), 80)], "]}") + 1
		}
		return text[:size], size
	}
	return "", 0
}
