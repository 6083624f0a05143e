package code

import (
	"maps"
	"slices"
	"strings"
)

// function is one that the program defines under a name. Its body counts when it is called.
type function struct {
	params, body   *reader
	implicit       bool // something unseen calls it: it is a constructor, or has a decorator
	called, active bool
	idle           bool // a call started nothing, so other calls need not be read
}

func (r *reader) findFunctions() {
	for i := range r.tokens {
		name, params, body := r.definition(i)
		if body == nil || body.stop <= i {
			continue
		}
		if r.defined == nil {
			r.defined = map[int]*function{}
		}
		f := &function{params: params, body: body, implicit: listed(" __init__ constructor initialize __construct ", name)}
		f.implicit = f.implicit || r.Language == Python && r.decorated(i) && !strings.HasPrefix(name, "test")
		r.defined[i], r.functions[name] = f, f
	}
	for _, f := range r.defined {
		f.body.defined = r.defined
	}
}

// definition returns the function whose definition starts at token i. The body is nil if none does.
func (r *reader) definition(i int) (name string, params, body *reader) {
	t := r.tokens[i]
	if t.kind != word || r.at(i-1).is(" . -> ") {
		return "", nil, nil
	}
	head := r.part(i+1, r.stop)
	switch script := r.Language == JavaScript; {
	case t.says([...]string{Python: " def ", JavaScript: " function ", Perl: " sub ", Ruby: " def ", PHP: " function "}[r.Language]):
		if head.peek(1).is(" . ") { // def self.name
			head.i += 2
		}
		name = head.peek(0).text
		if head.peek(0).kind != word {
			return "", nil, nil
		}
		head.i++
	case r.Language == Python && head.peek(0).is(" = ") && head.peek(1).says(" lambda ") && (t.first || r.at(i-1).is(" ; ")):
		for head.i < min(r.stop, i+100) && !head.peek(0).is(" : ") {
			head.i++
		}
		return t.text, r.part(i+3, head.i), head.restOfStatement()
	case script && head.peek(0).is(" = "):
		for head.i++; head.peek(0).says(" async function "); {
			head.i++
		}
		return t.text, head.parameters(), head.scriptBody(r.at(i+2).says(" function ") || r.at(i+3).says(" function "))
	case script && head.peek(0).is(" ( ") && r.at(head.peek(0).end+1).is(" { ") && !t.says(keywords+"switch catch function ") && !r.at(i-1).says(" function "):
		name = t.text // a method
	default:
		return "", nil, nil
	}
	if r.Language == Ruby && head.peek(0).is(" ! ? ") {
		head.i++
	}
	params = r.part(0, 0)
	if head.peek(0).is(" ( ") {
		params = head.enter()
	}
	switch r.Language {
	case Python:
		return name, params, r.part(head.i, r.indentedEnd(i))
	case Ruby:
		return name, params, r.part(head.i, t.end)
	}
	return name, params, head.block()
}

// parameters reads those of a JavaScript function, which need no brackets if there is one.
func (r *reader) parameters() *reader {
	if r.peek(0).is(" ( ") {
		return r.enter()
	}
	r.i++
	return r.part(r.i-1, r.i)
}

// scriptBody reads the body of a JavaScript function expression, or returns nil if what comes next is none.
func (r *reader) scriptBody(keyword bool) *reader {
	if r.peek(0).is(" : ") && r.peek(2).is(" => ") { // a return type
		r.i += 2
	}
	if keyword || r.peek(0).is(" => ") && r.peek(1).is(" { ") {
		return r.block()
	}
	if !r.peek(0).is(" => ") {
		return nil
	}
	return r.restOfStatement()
}

// restOfStatement returns a reader of the expression after the next token.
func (r *reader) restOfStatement() *reader {
	end := r.i + 1
	for t := r.at(end); t.kind != 0 && !t.is(" ; , ) ] } ") && (!t.first || end == r.i+1) && r.spend(1); t = r.at(end) {
		end = max(end, t.end) + 1
	}
	return r.part(r.i+1, end)
}

// block reads the braces that come next, perhaps after a return type. It returns nil if there are none.
func (r *reader) block() *reader {
	for skipped := 0; skipped < 10 && !r.peek(0).is(" ; "); skipped, r.i = skipped+1, r.i+1 {
		if r.peek(0).is(" { ") {
			return r.enter()
		}
	}
	return nil
}

// indentedEnd returns where the Python block ends whose first line holds token i.
func (r *reader) indentedEnd(i int) int {
	indent := r.at(i).indent
	for i++; i < r.stop && (!r.at(i).first || r.at(i).indent > indent) && r.spend(1); {
		i = max(i, r.at(i).end) + 1
	}
	return i
}

// decorated reports whether a framework will call the Python function at token i, as far as its decorator shows.
func (r *reader) decorated(i int) bool {
	for line := r.at(i).line; r.at(i).line == line && i >= 0 && r.spend(1); {
		i--
	}
	for i > 0 && !r.at(i).first && r.spend(1) {
		i--
	}
	return r.at(i).is(" @ ") && !r.at(i+1).says(" staticmethod classmethod property pytest ")
}

// invoke reads a function's body with its parameters bound. Unless args is a list, they are unknown.
func (m *machine) invoke(f *function, args value) {
	if f.active || f.idle || !m.spend(len(m.vars)) {
		return
	}
	outer := m.vars
	f.called, f.active, m.vars = true, true, maps.Clone(outer)
	m.depth++
	defer func() { f.active, m.vars, m.depth = false, outer, m.depth-1 }()

	m.vars["@_"] = args
	params, n := *f.params, 0
	for ; params.more(); params.i++ {
		rest := params.peek(0).is(" * ... ")
		options := params.peek(0).is(" ** ")
		for params.more() && (params.peek(0).kind != word || m.Language == PHP && params.peek(0).text[0] != '$') {
			params.i++
		}
		name, v := params.peek(0).text, unknown()
		for params.i++; params.more() && !params.peek(0).is(" , "); {
			if t := params.peek(0); t.is(" = ") || t.is(" : ") && m.Language == Ruby {
				params.i++
				v = params.expression()
			} else {
				params.i = max(params.i, t.end) + 1
			}
		}
		switch given, named := args.named[name]; {
		case name == "self" || name == "cls":
			continue
		case args.shape != list:
			v = unknown()
		case named:
			v = given
		case options:
			v = objectOf(args)
		case rest:
			v, n = listOf(args.items[min(n, len(args.items)):]...), len(args.items)
		case n < len(args.items):
			v, n = args.items[n], n+1
		}
		m.vars[name] = v
	}
	body, calls, dir := *f.body, len(m.Calls), m.Dir
	body.run()
	f.idle = len(m.Calls) == calls && m.Dir == dir && !f.mayStart()
}

// mayStart reports whether the body has anything in it that looks like the start of a process.
func (f *function) mayStart() bool {
	return f.body.i < f.body.stop && slices.ContainsFunc(f.body.tokens[f.body.i:f.body.stop], func(t token) bool {
		return t.kind == command || t.says(" subprocess system popen Popen check_call check_output exec execSync execFile execFileSync "+
			"spawn spawnSync shell_exec passthru proc_open Open3 ")
	})
}
