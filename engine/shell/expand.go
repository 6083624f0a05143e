package shell

import (
	"io"
	"regexp"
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
	names   []string           // variables that the words mention
	tainted bool               // the word being expanded drew on something Unknown
	edits   []*syntax.ParamExp // of the word that is about to be expanded
	loose   bool               // some word has expanded to an unknown number of fields
	quoted  []string           // the fields whose pattern characters are all quoted
	outcome Outcome            // of the last substitution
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
	nodes := 0
	syntax.Walk(node, func(node syntax.Node) bool {
		nodes++
		if nodes%32 == 0 {
			e.w.step(1)
		}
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
			e.w.step(3 + len(node.Pattern.Value)/16)
			if word, err := newParser(false).Document(strings.NewReader(node.Pattern.Value)); err == nil && word != nil {
				e.add(sc.deeper(), word)
			}
		case *syntax.ParamExp:
			if node.Param != nil {
				e.names = append(e.names, node.Param.Value)
			}
			if edits(node) {
				e.edits = append(e.edits, node)
			}
		case *syntax.LetClause:
			for _, expr := range node.Exprs {
				e.forget(expr) // let "n += 1"
			}
		case *syntax.BinaryArithm:
			if op := node.Op.String(); strings.HasSuffix(op, "=") && !listed(" == != <= >= ", op) {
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

// forget makes Unknown each variable that is named in the target of an arithmetic assignment.
func (e *evaluation) forget(target syntax.ArithmExpr) {
	word, ok := target.(*syntax.Word)
	if !ok {
		return
	}
	text, _ := constant(word)
	if element, ok := word.Parts[0].(*syntax.ParamExp); ok && element.Index != nil && element.Param != nil {
		text = element.Param.Value
	}
	e.state = e.w.forgetNames(e.state, text)
}

func (e *evaluation) substitute(sc scope, node syntax.Node, list []*syntax.Stmt) {
	if len(list) == 1 && list[0].Cmd == nil { // $(<file)
		cat := *list[0]
		cat.Cmd = &syntax.CallExpr{Args: []*syntax.Word{literalWord("cat")}}
		list = []*syntax.Stmt{&cat}
	}
	if e.outputs == nil {
		e.outputs = map[syntax.Node]string{}
	}
	sc.background, sc.redirected = false, false
	e.state, e.outputs[node], e.outcome = e.w.output(sc, e.state, list...)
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
		panic(overLimit("expansion (%d MB in one word)", maxWord>>20))
	}
	return err != nil
}

func (e *evaluation) single(how func(*expand.Config, *syntax.Word) (string, error), word *syntax.Word) string {
	if word == nil {
		return ""
	}
	if !e.affordsEdits() {
		return Unknown
	}
	text, err := how(e.cfg(), word)
	e.w.spend(len(text))
	if failed(err) || e.tainted && Known(text) {
		return Unknown
	}
	return text
}

func (e *evaluation) literal(word *syntax.Word) string {
	if text, ok := constant(word); ok {
		return text
	}
	return e.single(expand.Literal, word)
}

// matches tells whether text matches a shell pattern.
func (e *evaluation) matches(text string, word *syntax.Word) Outcome {
	glob := e.single(expand.Pattern, word)
	if glob == "*" {
		return Succeeds
	}
	if !Known(text) || !Known(glob) || len(glob)*(len(text)+64) > maxSearch || strings.Contains(glob, "(") {
		return Either
	}
	if !pattern.HasMeta(glob, 0) && !strings.Contains(glob, `\`) {
		return outcomeOf(text == glob)
	}
	expr, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return Either
	}
	e.w.step(10 + (len(text)+64)*len(glob)/128)
	matched, err := regexp.MatchString(expr, text)
	if err != nil {
		return Either
	}
	return outcomeOf(matched)
}
