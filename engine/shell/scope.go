package shell

// scope is what a statement inherits from the statements around it. It is passed down every call,
// so it is kept small: on a short script, growing the stack is much of the cost.
type scope struct {
	*frame
	stdin      string
	nesting    int32
	capture    bool // something reads standard output
	redirected bool
	background bool
}

// frame is the part of a scope that seldom changes. Call own or deeper before changing it.
type frame struct {
	timed    bool // under a timeout
	zsh      bool
	origin   string
	wrappers []string
	patterns []string // that loops range over: a variable that holds one stands for its matches, even in quotes
	comments []string
	calls    []string // the functions and aliases being expanded
	depth    int
	unroll   int // how many iterations loops may still multiply to

	exits   *flow // of the process
	returns *flow // of the function or sourced script
	loop    *jumps
}

// own returns the scope with a frame that nothing else refers to.
func (sc scope) own() scope {
	copied := *sc.frame
	sc.frame = &copied
	return sc
}

func (sc scope) deeper() scope {
	if sc.depth == maxDepth {
		panic(overLimit("nesting (%d functions, shells or wrappers inside one another)", maxDepth))
	}
	sc = sc.own()
	sc.depth++
	return sc
}

func (sc scope) inner() scope {
	sc.nesting++
	if sc.nesting > maxNesting {
		panic(overLimit("nesting (%d commands inside one another)", maxNesting))
	}
	return sc
}
