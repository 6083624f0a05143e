package shell

import (
	"iter"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is one command in one state. Any of its text may hold Unknown.
//
// A visitor reads it, and may say what the command does through Set, Expect, Print, Change and Run.
type Command struct {
	// Args are the words after expansion, the program first. They are empty for a redirection,
	// which is reported on its own, before the command it belongs to.
	Args []string
	Name string // the base name of Args[0]
	Dir  string

	Writes     []string // the paths that it creates, changes or removes, as far as its words show
	ScriptFile string   // the file that it has a shell read commands from, if that was not walked

	Wrappers   []string // the commands that run this one, outermost first: sudo, timeout, bash
	Wraps      bool     // it runs another command, which is reported next
	Background bool
	Timed      bool // a timeout around it will end it
	Redirected bool // its standard output goes to a file

	Comments []string // the selected comments of the scripts around it
	Line     int      // where the outermost statement around it starts
	Origin   string   // the Origin of the innermost Nested that has one
	Seq      int      // rises from one command to the next, and is the same for all states of one

	w       *walker
	sc      scope
	before  state
	after   state // if it succeeds
	outcome Outcome
	quoted  []string // sorted
	loose   bool     // an Unknown word may be any number of words
	printed *string
	inert   bool
	nested  []Nested
}

// String returns the program's base name and the other words, unquoted and joined by spaces.
func (c *Command) String() string {
	if len(c.Args) == 0 {
		return Show("> " + strings.Join(c.Writes, " "))
	}
	return Show(strings.Join(append([]string{c.Name}, c.Args[1:]...), " "))
}

// Path makes a word into an absolute, clean path, as the command would read it.
func (c *Command) Path(word string) string { return Resolve(c.Dir, word) }

// IsGlob reports whether one of Args is a pattern that the shell will expand.
func (c *Command) IsGlob(word string) bool {
	_, quoted := slices.BinarySearch(c.quoted, word)
	return !quoted && hasGlob(word)
}

// Getenv returns a variable of the command's environment, or "".
func (c *Command) Getenv(name string) string {
	if variable := c.w.lookup(c.before, name); variable.Exported {
		return variable.Str
	}
	return ""
}

// Exports yields the environment variables that the script itself has set.
func (c *Command) Exports() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for key, value := range c.before.vars.under("") {
			if (value[:1] == exportedVar || value[:1] == maybeVar) && syntax.ValidName(key) && !yield(key, value[1:]) {
				return
			}
		}
	}
}

// Stdin returns the text on standard input.
func (c *Command) Stdin() string { return c.w.load(c.sc.stdin) }

// StdinFile returns the file on disk that is the whole of standard input, or "". It reads nothing.
func (c *Command) StdinFile() string { return soleFile(c.sc.stdin) }

// RuledOut reports whether the command is on a path that, as far as the walker sees, is not taken.
func (c *Command) RuledOut() bool { return c.before.odds == ruledOut }

// ReadFile returns a file's content as it will be when the command runs. A relative path starts at Dir.
// The content is Unknown if the file is not Regular, is unreadable, or is over 4 MB.
func (c *Command) ReadFile(path string) string { return c.w.load(c.content(c.Path(path))) }

// Stat tells what will be at a path when the command runs.
func (c *Command) Stat(path string) FileKind { return c.w.stat(c.before, c.Path(path)) }

// Changed reports whether the script has by now written or removed path, or anything below it.
func (c *Command) Changed(path string) bool { return c.before.changed(c.Path(path)) }

const factKey = "fact:"

// Fact returns what an earlier command's visitor Set: "" if none did, Unknown if merged paths disagree.
func (c *Command) Fact(key string) string { return c.before.world.get(factKey + key) }

// Facts yields the facts whose keys start with prefix, in order, with the prefix cut off.
func (c *Command) Facts(prefix string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for key, value := range c.before.world.under(factKey + prefix) {
			if !yield(key[len(factKey+prefix):], value) {
				return
			}
		}
	}
}

// Set records a fact that holds once the command has succeeded. Facts outlive subshells.
// In a script that keeps making long facts longer, they become Unknown.
func (c *Command) Set(key, value string) {
	c.w.step(4)
	c.w.copied += 7 * len(value) // a visitor also decodes and encodes what it lengthens
	if c.w.overCopied(len(value)) {
		value = Unknown
	}
	c.after.world = c.after.world.with(factKey+key, value)
}

// Expect says what is known about the exit status. Once it is Either, it stays so.
func (c *Command) Expect(o Outcome) {
	if c.outcome != Either {
		c.outcome = o
	}
}

// Print gives the command's whole standard output, which is otherwise Unknown.
func (c *Command) Print(text string) { c.printed = &text }

// Captured reports whether the script reads the command's output, which is when Print matters.
func (c *Command) Captured() bool { return c.sc.capture }

// Change says that the command leaves something unknown at path.
func (c *Command) Change(path string) { c.after = c.after.withFile(c.Path(path), Unknown) }

// Inert says that the command makes no files besides Writes and those given to Change.
func (c *Command) Inert() { c.inert = true }

// Run says that the command runs another, which is walked after this visit.
func (c *Command) Run(n Nested) { c.nested, c.Wraps = append(c.nested, n), true }

func (w *walker) newCommand(sc scope, s state, args []string, seq int) *Command {
	c := &Command{
		Args: args, Dir: s.dir, Wrappers: sc.wrappers, Background: sc.background, Timed: sc.timed,
		Redirected: sc.redirected || s.vars.get(quietKey) != "",
		Comments:   sc.comments, Line: w.line, Origin: sc.origin, Seq: seq,
		w: w, sc: sc, before: s, after: s,
	}
	if len(args) > 0 {
		c.Name = path.Base(args[0])
	}
	return c
}

// derive returns the command that c runs from some of its own words.
func (c *Command) derive(sc scope, s state, args []string, seq int) *Command {
	c.w.step(1 + len(args)/8)
	inner := c.w.newCommand(sc, s, args, seq)
	inner.quoted, inner.loose = c.quoted, c.loose
	return inner
}

// visit returns the state after success.
func (w *walker) visit(c *Command) state {
	w.step(len(c.Args) / 2)
	if w.Visit != nil {
		if err := w.Visit(c); err != nil {
			panic(stop{err})
		}
	}
	return c.after
}
