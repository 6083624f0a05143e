package shell

import (
	"path/filepath"
	"strconv"
	"strings"
)

// Unknown stands, inside any word, path or text from this package, for a part that only running the
// script would tell. "v" + Unknown is some word that starts with v. It is a Unicode noncharacter.
const Unknown = "\uFDD0"

// processID is the value of $$. It is not Unknown, because it stays the same: a file named after it can be read back.
const processID = "\uFDD2"

// random starts the part of a name that mktemp makes up. Digits follow, as noncharacters from randomZero on.
const random, randomZero = "\uFDD3", '\uFDE0'

// randomName returns text that differs for each n, and is shown alike for all.
func randomName(n int) string {
	return random + strings.Map(func(digit rune) rune { return digit - '0' + randomZero }, strconv.Itoa(n))
}

// Known reports whether text has no Unknown part.
func Known(text string) bool { return !strings.Contains(text, Unknown) }

func unknown(text string) bool { return !Known(text) }

// Show returns text with its Unknown parts spelled out for a reader.
func Show(text string) string {
	if strings.Contains(text, random) {
		text = strings.Map(func(r rune) rune {
			if r >= randomZero && r <= randomZero+9 {
				return -1
			}
			return r
		}, strings.ReplaceAll(text, random, "<random>"))
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, Unknown, "<unknown>"), processID, "<pid>")
}

// Resolve returns path made absolute against dir, and cleaned.
// An Unknown part may hide any number of directories, so ".." after one makes the whole path Unknown.
func Resolve(dir, path string) string {
	if strings.HasPrefix(path, Unknown) {
		return path
	}
	if !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	if _, rest, partial := strings.Cut(path, Unknown); partial && strings.Contains(rest, "..") {
		return Unknown
	}
	if path = filepath.Clean(path); len(path) > maxPath {
		return Unknown
	}
	return path
}

// Within reports whether path is dir or lies below it. Both must be clean.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || rest[0] == '/' || dir == "/")
}

func hasGlob(word string) bool { return strings.ContainsAny(word, "*?[") }

// Quote makes text one word of a script, in single quotes, which every POSIX shell reads alike.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
