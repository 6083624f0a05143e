// Package code finds the processes that a Python, JavaScript, Perl, Ruby or PHP program starts.
//
// It is no parser. It splits the text into tokens, so that comments and plain strings are never taken for
// calls, and follows strings and lists through variables and functions to the calls that start a process.
// It takes every branch, runs nothing, and accepts any text. What it cannot tell is shell.Unknown.
package code

import (
	"slices"
	"strings"

	"github.com/steer/steer/engine/shell"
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
	maxCalls = 500
	maxDepth = 150      // brackets, calls and interpolations inside one another
	maxSteps = 200_000  // beyond four for each byte of text
	maxText  = 64 << 10 // bytes in one value
	maxItems = 1000     // in one list
)

// Scan returns the calls that a program may make, in order.
func Scan(src Source) Result {
	m := &machine{Source: src, vars: map[string]value{}, functions: map[string]*function{}, steps: maxSteps + 4*len(src.Text)}
	text := strings.ReplaceAll(strings.TrimPrefix(src.Text, "\uFEFF"), "\r\n", "\n")
	tokens := lex(src.Language, text, src.Language == PHP)
	m.read(tokens).run()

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

// value is what an expression gives. Unless it is a string, its text is Unknown.
type value struct {
	text  string
	shape shape
	items []value
	named map[string]value // keyword arguments, or an object's fields
	name  string           // of a reference: the module or function, such as "os.system"
}

type shape uint8

const (
	scalar shape = iota
	list
	anyOf // a loop variable, which is each of items in turn
	object
	reference
)

func unknown() value { return value{text: shell.Unknown} }

func stringOf(text string) value {
	if len(text) > maxText {
		return unknown()
	}
	return value{text: text}
}

func listOf(items ...value) value {
	if len(items) > maxItems {
		return unknown()
	}
	return value{text: shell.Unknown, shape: list, items: items}
}

func wordsOf(text string) value {
	var items []value
	for field := range strings.FieldsSeq(text) {
		items = append(items, stringOf(field))
	}
	return listOf(items...)
}

func objectOf(named map[string]value) value {
	return value{text: shell.Unknown, shape: object, named: named}
}

func referenceTo(name string) value { return value{text: shell.Unknown, shape: reference, name: name} }

// item returns one of items, or an unknown value.
func (v value) item(i int) value {
	if i < len(v.items) {
		return v.items[i]
	}
	return unknown()
}

// spread returns a list's items, and any other value alone.
func (v value) spread() []value {
	if v.shape == list {
		return v.items
	}
	return []value{v}
}

// words flattens values by one level, leaving out objects.
func words(values ...value) []string {
	var texts []string
	for _, v := range values {
		for _, item := range v.spread() {
			if item.shape != object {
				texts = append(texts, item.text)
			}
		}
	}
	return texts
}

func (v value) plus(w value) value {
	if v.shape == list || w.shape == list {
		return listOf(slices.Concat(v.spread(), w.spread())...)
	}
	return stringOf(v.text + w.text)
}

// listed reports whether name is among the words of names, which starts and ends with a space.
func listed(names, name string) bool { return name != "" && strings.Contains(names, " "+name+" ") }
