// Package code finds the processes that a Python, JavaScript, Perl, Ruby or PHP program starts.
//
// It is no parser. It splits the text into tokens, so that comments and plain strings are never taken for
// calls, and follows strings and lists through variables and functions to the calls that start a process.
// It takes every branch, runs nothing, and accepts any text. What it cannot tell is shell.Unknown.
package code

import (
	"slices"
	"strings"
)

// Language is a language that Scan reads.
type Language uint8

// The languages. JavaScript includes TypeScript.
const (
	Python Language = iota + 1
	JavaScript
	Perl
	Ruby
	PHP
)

// Source is a program about to run.
type Source struct {
	Language Language
	Text     string // for PHP, starting outside any tag
	Dir      string // where it starts
	File     string // its absolute path; "" for inline code
}

// Call is one process that the program starts, with either Args or Script. Any text may hold shell.Unknown.
type Call struct {
	Args   []string
	Script string // for a shell
	Dir    string
	Line   int
}

// Result is what Scan has found.
type Result struct {
	Calls []Call
	// Text is the program's names and strings, without its comments.
	Text string
	// Opaque says that it may start processes besides Calls: it evaluates text, looks functions up by
	// name, uses a git library, or starts one in a function that nothing is seen to call.
	Opaque bool
	// Scratch says that its names speak of temporary directories or fixtures.
	Scratch bool
	// Cut says that Scan gave up part of the way, at one of its limits.
	Cut bool
}

const (
	maxCalls  = 500
	maxTokens = 250_000
	maxDepth  = 150 // brackets, calls and interpolations inside one another
	maxSteps  = 2_000_000
	maxText   = 64 << 10 // bytes in one value
	maxItems  = 1000     // in one list
)

// Scan returns the calls that a program may make, in order.
func Scan(src Source) Result {
	m := &machine{Source: src, vars: map[string]value{}, functions: map[string]*function{}, steps: maxSteps}
	text := strings.ReplaceAll(strings.TrimPrefix(src.Text, "\uFEFF"), "\r\n", "\n")
	tokens := lex(src.Language, text, src.Language == PHP)
	m.read(tokens).run()
	m.Cut = m.Cut || len(tokens) == maxTokens

	var plain strings.Builder
	for _, t := range tokens {
		if t.kind == word {
			name := strings.ToLower(t.text)
			m.Scratch = m.Scratch || slices.ContainsFunc(scratchNames, func(part string) bool { return strings.Contains(name, part) })
		}
		plain.WriteString(t.text + strings.Join(t.parts, " ") + " ")
	}
	m.Result.Text = plain.String()
	for _, f := range m.functions {
		m.Opaque = m.Opaque || !f.called && f.mayStart()
	}
	return m.Result
}

var scratchNames = []string{"tmp", "tempdir", "temp_dir", "tempfile", "mkdtemp", "temporary", "fixture", "scratch", "sandbox"}

// machine is the state of the program as far as it has been read.
type machine struct {
	Source
	Result

	vars         map[string]value
	functions    map[string]*function
	starred      []string // Python modules whose names were all imported
	line         int
	depth, steps int
}

// spend reports whether there is still room for n steps of work.
func (m *machine) spend(n int) bool {
	m.steps -= n
	m.Cut = m.Cut || m.steps < 0 || m.depth > maxDepth || len(m.Calls) >= maxCalls
	return !m.Cut
}

// listed reports whether name is among the words of names, which starts and ends with a space.
func listed(names, name string) bool { return name != "" && strings.Contains(names, " "+name+" ") }
