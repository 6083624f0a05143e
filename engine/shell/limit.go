package shell

import (
	"fmt"
	"io"
	"runtime"
)

// MaxScript is the longest script that Walk accepts, in bytes.
const MaxScript = 16 << 20

const (
	maxDepth     = 100      // functions, evals, shells and wrappers inside one another
	maxNesting   = 500      // compound commands and substitutions inside one another
	maxSteps     = 150_000  // commands evaluated, beyond one for each two bytes of script
	maxFields    = 100_000  // words that one word may expand to
	maxExpansion = 32 << 20 // bytes produced by all expansions, beyond four times the script
	maxParseHeap = 96 << 20 // memory taken by the syntax tree of one statement
	maxFile      = 4 << 20  // larger files have Unknown content
)

// LimitError means that a script is too large or too involved to be judged.
type LimitError struct{ Limit string }

func (e *LimitError) Error() string { return "the script is over steer's limit on " + e.Limit }

// stop ends the walk from any depth. Only Walk recovers it.
type stop struct{ err error }

func overLimit(format string, n int) stop { return stop{&LimitError{fmt.Sprintf(format, n)}} }

func (w *walker) step(n int) {
	if w.steps -= n; w.steps < 0 {
		panic(overLimit("work (%d commands beyond its own length, counting loops and calls)", maxSteps))
	}
}

func (w *walker) spend(bytes int) {
	if w.bytes -= bytes; w.bytes < 0 {
		panic(overLimit("expansion (%d MB in all)", maxExpansion>>20))
	}
}

// heapGuard stops the parser before one huge statement exhausts memory, since a syntax tree
// can be a hundred times the size of its text. Short scripts never reach its first look.
type heapGuard struct {
	io.Reader
	unchecked int
	floor     uint64
}

func (g *heapGuard) Read(p []byte) (int, error) {
	if g.unchecked += len(p); g.unchecked > 64<<10 {
		g.unchecked = 0
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		if g.floor == 0 {
			g.floor = stats.HeapAlloc
		}
		if stats.HeapAlloc > g.floor+maxParseHeap {
			panic(overLimit("the size of one statement (%d MB once parsed)", maxParseHeap>>20))
		}
	}
	return g.Reader.Read(p)
}
