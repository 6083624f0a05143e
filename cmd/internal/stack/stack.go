// Package stack grows the main goroutine's stack in one step, while it is still shallow.
//
// Left alone it doubles several times in libraries' initialisers, and each move reads the tables of every function
// on it, at a page fault apiece. The package imports nothing, so it is initialised before those libraries.
package stack

func init() { reserve(-1) }

// reserve has a large frame, which the runtime makes room for on entry. With a negative index it touches none of it.
//
//go:noinline
func reserve(index int) byte {
	if index < 0 {
		return 0
	}
	var frame [40 << 10]byte
	frame[index/2] = 1
	return frame[index]
}
