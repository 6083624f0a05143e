package shell

import (
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// evaluation expands words in one state. The substitutions in them have been walked already.
type evaluation struct {
	w       *walker
	state   state
	outputs map[syntax.Node]string
	names   []string // variables that the words mention
	tainted bool     // the word being expanded drew on something Unknown
	config  *expand.Config
}

// evaluate walks every substitution below node, also those that expansion would skip, and
// makes Unknown whatever arithmetic assigns.
func (w *walker) evaluate(sc scope, s state, node syntax.Node) *evaluation {
	e := &evaluation{w: w, state: s}
	e.add(sc, node)
	return e
}

func (e *evaluation) add(sc scope, node syntax.Node) {
	if word, ok := node.(*syntax.Word); ok && plain(word) {
		return
	}
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			e.substitute(sc, node, node.Stmts)
			return false
		case *syntax.ProcSubst:
			inner := sc
			if node.Op == syntax.CmdOut {
				inner.stdin = Unknown
			}
			e.substitute(inner, node, node.Stmts)
			return false
		case *syntax.ExtGlob: // the parser does not look inside one
			if word, err := newParser(false).Document(strings.NewReader(node.Pattern.Value)); err == nil && word != nil {
				e.add(sc.deeper(), word)
			}
		case *syntax.ParamExp:
			if node.Param != nil {
				e.names = append(e.names, node.Param.Value)
			}
		case *syntax.BinaryArithm:
			if op := node.Op.String(); strings.HasSuffix(op, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, op) {
				e.forget(node.X)
			}
		case *syntax.UnaryArithm:
			if node.Op == syntax.Inc || node.Op == syntax.Dec {
				e.forget(node.X)
			}
		}
		return true
	})
}

func (e *evaluation) forget(target syntax.ArithmExpr) {
	if word, ok := target.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
		e.state = e.w.set(e.state, word.Lit(), Unknown)
	}
}

func (e *evaluation) substitute(sc scope, node syntax.Node, list []*syntax.Stmt) {
	if len(list) == 1 && list[0].Cmd == nil { // $(<file)
		cat := *list[0]
		cat.Cmd = &syntax.CallExpr{Args: []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: "cat"}}}}}
		list = []*syntax.Stmt{&cat}
	}
	if e.outputs == nil {
		e.outputs = map[syntax.Node]string{}
	}
	sc.background, sc.redirected = false, false
	e.state, e.outputs[node] = e.w.output(sc, e.state, list...)
}

// plain reports whether a word is its own expansion.
func plain(word *syntax.Word) bool {
	if len(word.Parts) != 1 {
		return false
	}
	lit, ok := word.Parts[0].(*syntax.Lit)
	return ok && !strings.ContainsAny(lit.Value, `\{~`)
}

func (e *evaluation) cfg() *expand.Config {
	if e.config == nil {
		e.config = &expand.Config{
			Env:     (*environ)(e),
			ExtGlob: true,
			CmdSubst: func(out io.Writer, node *syntax.CmdSubst) error {
				text := e.w.load(e.outputs[node])
				e.tainted = e.tainted || !Known(text)
				_, err := io.WriteString(out, text)
				return err
			},
			ProcSubst: func(node *syntax.ProcSubst) (string, error) {
				path := "/dev/fd/" + strconv.Itoa(100+int(node.Pos().Offset()))
				e.state = e.state.withFile(path, regular+e.outputs[node])
				return path, nil
			},
		}
	}
	e.tainted = false
	return e.config
}

// failed reports whether an expansion gave no answer, and ends the walk if that is because of its size.
func failed(err error) bool {
	if err != nil && (strings.Contains(err.Error(), "would exceed") || strings.Contains(err.Error(), "is deeper than")) {
		panic(overLimit("expansion (%d MB in one word)", 16))
	}
	return err != nil
}

func (e *evaluation) fields(words []*syntax.Word) []string {
	fields := make([]string, 0, len(words))
	for _, word := range words {
		if plain(word) {
			fields = append(fields, word.Lit())
			continue
		}
		if longSequence(word) {
			fields = append(fields, Unknown)
			continue
		}
		start := len(fields)
		for field, err := range expand.FieldsSeq(e.cfg(), word) {
			if failed(err) {
				fields = append(fields[:start], Unknown)
				break
			}
			e.w.spend(len(field) + 64)
			if fields = append(fields, field); len(fields)-start > maxFields {
				panic(overLimit("expansion (%d words from one)", maxFields))
			}
		}
		// An operator such as ${x%.*} may have cut the marker off.
		if e.tainted && !slices.ContainsFunc(fields[start:], func(field string) bool { return !Known(field) }) {
			fields = append(fields[:start], Unknown)
		}
	}
	return fields
}

// longSequence reports whether word holds a numeric range such as {1..50000}, whose items need not be listed.
func longSequence(word *syntax.Word) bool {
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			return false
		}
		before, after, _ := strings.Cut(lit.Value, "..")
		end, _, closed := strings.Cut(after, "}")
		return closed && strings.Contains(before, "{") && len(end) > 3 && strings.Trim(end, "0123456789") == ""
	})
}

func (e *evaluation) single(how func(*expand.Config, *syntax.Word) (string, error), word *syntax.Word) string {
	if word == nil {
		return ""
	}
	if plain(word) {
		return word.Lit()
	}
	text, err := how(e.cfg(), word)
	e.w.spend(len(text))
	if failed(err) || e.tainted && Known(text) {
		return Unknown
	}
	return text
}

func (e *evaluation) literal(word *syntax.Word) string { return e.single(expand.Literal, word) }

// matches tells whether text matches a shell pattern.
func (e *evaluation) matches(text string, word *syntax.Word) Outcome {
	glob := e.single(expand.Pattern, word)
	if glob == "*" {
		return Succeeds
	}
	if !Known(text) || !Known(glob) || len(glob) > 256 || strings.Contains(glob, "(") {
		return Either
	}
	if !pattern.HasMeta(glob, 0) && !strings.Contains(glob, `\`) {
		return outcomeOf(text == glob)
	}
	expr, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return Either
	}
	e.w.step(20)
	matched, err := regexp.MatchString(expr, text)
	if err != nil {
		return Either
	}
	return outcomeOf(matched)
}

// environ shows an evaluation's state to the expand package.
type environ evaluation

func (v *environ) Get(name string) expand.Variable {
	if strings.HasPrefix(name, "HOME ") { // ~user
		return expand.Variable{}
	}
	variable := v.get(name)
	// The expand package reads these two for every word.
	if name != "PWD" && name != "IFS" || slices.Contains(v.names, name) {
		v.tainted = v.tainted || !Known(variable.Str) || slices.ContainsFunc(variable.List, func(s string) bool { return !Known(s) })
	}
	return variable
}

func (v *environ) get(name string) expand.Variable {
	text := func(value string) expand.Variable {
		return expand.Variable{Set: true, Kind: expand.String, Str: value}
	}
	position, err := 0, strconv.ErrSyntax
	if name != "" && name[0] >= '1' && name[0] <= '9' {
		position, err = strconv.Atoi(name)
	}
	if err != nil && name != "#" && name != "*" && name != "@" {
		return v.w.lookup(v.state, name)
	}
	params := v.state.params()
	open := slices.Contains(params, Unknown) // which may be any number of words
	switch {
	case name == "*" || name == "@":
		return expand.Variable{Set: true, Kind: expand.Indexed, List: params}
	case position > 0 && position <= len(params):
		return text(params[position-1])
	case open:
		return text(Unknown)
	case name == "#":
		return text(strconv.Itoa(len(params)))
	}
	return expand.Variable{}
}

func (v *environ) Each(func(string, expand.Variable) bool) { v.tainted = true }

func (v *environ) Set(name string, value expand.Variable) error {
	if v.tainted || value.Kind != expand.String {
		value.Str = Unknown
	}
	v.state = v.w.set(v.state, name, value.Str)
	return nil
}
