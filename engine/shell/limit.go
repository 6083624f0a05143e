package shell

import (
	"fmt"
	"io"
	"runtime"

	"mvdan.cc/sh/v3/syntax"
)

// MaxScript is the longest script that Walk accepts, in bytes.
const MaxScript = 16 << 20

// Past one of these, Walk returns a LimitError.
const (
	maxDepth     = 100      // functions, evals, shells and wrappers inside one another
	maxNesting   = 500      // compound commands and substitutions inside one another
	maxSyntax    = 10_000   // the parser's own limit on the depth of a syntax tree
	maxSteps     = 120_000  // units of work, each about one plain command, beyond one for each byte of script
	maxFields    = 100_000  // words that one word may expand to
	maxWord      = 16 << 20 // the expand package's own limit on the bytes of one word
	maxExpansion = 32 << 20 // bytes produced by all expansions, beyond eight times the script
	maxHeld      = 400_000  // syntax nodes of all the functions that a script defines
	maxParseHeap = 64 << 20 // memory taken to parse one statement, beyond what copying its text takes
)

// Past one of these, something becomes Unknown and the walk goes on.
const (
	maxPaths     = 12       // states that are kept apart
	longScript   = 20_000   // commands after which states in the same directory are merged
	maxUnroll    = 1024     // iterations that nested for loops may multiply to
	maxRounds    = 6        // passes over the body of a loop whose length is not known
	maxRecursion = 3        // times that a function is followed into itself
	maxRestarts  = 16       // syntax errors that the parser is restarted after, before the rest is only searched
	maxItems     = 64       // commands that one xargs or parallel is followed into
	maxDirs      = 32       // depth of the pushd stack
	maxMatches   = 1000     // files that a pattern is matched to
	maxPath      = 4096     // bytes of a path
	maxSearch    = 1 << 20  // bytes of a value times bytes of the pattern that is applied to it
	maxInput     = 64 << 10 // bytes of input to xargs
	maxSequence  = 1000     // numbers in a range such as {1..9}
	maxFile      = 4 << 20  // bytes of a file on disk
	maxCopied    = 64 << 20 // bytes moved to lengthen output, files and facts
)

// LimitError means that a script is too large or too involved to be judged.
type LimitError struct{ limit string }

// Error names the limit, in lower case and with no full stop.
func (e *LimitError) Error() string { return "the script is over steer's limit on " + e.limit }

// stop ends the walk from any depth. Only Walk recovers it.
type stop struct{ err error }

func overLimit(format string, n int) stop { return stop{&LimitError{fmt.Sprintf(format, n)}} }

func (w *walker) step(n int) {
	w.steps -= n
	if w.steps < 0 {
		panic(overLimit("work (%d steps beyond its own length, counting loops, calls and expansions)", maxSteps))
	}
}

func (w *walker) spend(bytes int) {
	w.bytes -= bytes
	if w.bytes < 0 {
		panic(overLimit("expansion (%d MB in all)", maxExpansion>>20))
	}
}

// hold counts syntax that stays in memory until the walk ends.
func (w *walker) hold(body *syntax.Stmt) {
	syntax.Walk(body, func(node syntax.Node) bool {
		if node != nil {
			w.held++
		}
		return true
	})
	if w.held > maxHeld {
		panic(overLimit("function definitions (%d pieces of syntax in all)", maxHeld))
	}
}

// allowFor counts a script from elsewhere, such as a file, towards the script's length, the first time it is walked.
func (w *walker) allowFor(n Nested) {
	if size := len(n.Script); w.origins[n.Origin] < size && w.extra+size <= MaxScript {
		if w.origins == nil {
			w.origins = map[string]int{}
		}
		w.origins[n.Origin], w.extra = size, w.extra+size
		w.allow(size)
	}
}

// allow raises the limits for so many bytes of script.
func (w *walker) allow(size int) { w.steps, w.bytes = w.steps+size, w.bytes+8*size }

// overCopied counts the bytes of a text that is being added to, and reports whether it is too costly to keep.
func (w *walker) overCopied(bytes int) bool {
	w.copied += bytes
	return w.copied > maxCopied && bytes > 1024
}

// heapGuard feeds the parser, and stops it before one huge statement exhausts memory, since a syntax tree
// can be a hundred times the size of its text. Short statements never reach its first look.
type heapGuard struct {
	text    string
	read    int    // bytes of this statement
	allowed uint64 // for the process's total of allocated bytes, which does not depend on when garbage is collected
}

const heapGuardStride = 64 << 10

func (g *heapGuard) reset() { g.read, g.allowed = 0, 0 }

func (g *heapGuard) Read(p []byte) (int, error) {
	if g.text == "" {
		return 0, io.EOF
	}
	n := copy(p, g.text)
	g.text = g.text[n:]
	g.read += n
	if g.read/heapGuardStride > (g.read-n)/heapGuardStride {
		g.look()
	}
	return n, nil
}

// look is apart from Read because MemStats takes 6 KB of stack.
func (g *heapGuard) look() {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if g.allowed == 0 {
		g.allowed = stats.TotalAlloc + maxParseHeap
	}
	// A long word or here-document is copied several times as its buffer grows.
	g.allowed += 7 * heapGuardStride
	if stats.TotalAlloc > g.allowed {
		panic(overLimit("the size of one statement (%d MB once parsed)", maxParseHeap>>20))
	}
}
