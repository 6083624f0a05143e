package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// assignment is one whose right side has been expanded.
type assignment struct {
	*syntax.Assign
	value  string
	items  []string // of an array
	opaque bool     // it sets elements by their index
}

func (e *evaluation) assignment(sc scope, node *syntax.Assign) assignment {
	a := assignment{Assign: node}
	switch {
	case node.Name == nil:
		if node.Value != nil {
			a.items = e.fields(sc, node.Value)
		}
	case node.Index != nil || node.Array != nil && slices.ContainsFunc(node.Array.Elems, indexed):
		e.add(sc, node)
		a.opaque = true
	case node.Array != nil:
		for _, element := range node.Array.Elems {
			a.items = append(a.items, e.fields(sc, element.Value)...)
		}
	case node.Value != nil:
		var ok bool
		if a.value, ok = constant(node.Value); ok {
			break
		}
		if a.value, ok = e.quotedScalar(node.Value); !ok {
			e.add(sc, node.Value)
			a.value = e.single(expand.AssignValue, node.Value)
		}
	}
	return a
}

func indexed(element *syntax.ArrayElem) bool { return element.Index != nil || element.Value == nil }

func (w *walker) assign(s state, a assignment) state {
	if a.Name == nil || a.Naked {
		return s
	}
	name := a.Name.Value
	var old expand.Variable
	if a.Append {
		old = w.lookup(s, name)
	}
	switch {
	case a.opaque || a.Array != nil && !Known(old.Str):
		return s.mark(name, opaqueArray)
	case a.Array != nil:
		if old.Kind == expand.String {
			old.List = []string{old.Str}
		}
		array := joinArray(append(old.List, a.items...))
		w.spend(len(array))
		return s.mark(name, array)
	case a.Append:
		a.value = old.String() + a.value
		w.spend(len(a.value))
	}
	return w.set(s, name, a.value)
}

// declare walks export, local, declare, readonly and typeset, which expand all their words before they assign any.
func (w *walker) declare(sc scope, s state, clause *syntax.DeclClause) flow {
	e := &evaluation{w: w, state: s}
	assignments := make([]assignment, len(clause.Args))
	for i, node := range clause.Args {
		assignments[i] = e.assignment(sc, node)
		if node.Value != nil && mayHaveBraces(node.Value) {
			assignments[i].value = Unknown // braces assign it once for each item
		}
	}
	w.step(len(assignments) / 2)
	s, d := e.state, declaration{variant: clause.Variant.Value}
	args := append(make([]string, 0, 1+len(assignments)), d.variant)
	for _, a := range assignments {
		if a.Name == nil {
			s, args = d.words(w, sc, s, a.items), append(args, a.items...)
			continue
		}
		name := a.Name.Value
		s = d.finish(w, w.assign(d.begin(w, sc, s, name, a.Naked), a), name)
		if !a.Naked {
			name += "=" + w.lookup(s, name).String()
		}
		args = append(args, name)
	}
	return d.report(w.newCommand(sc, s, args, w.seq))
}

type declaration struct{ variant, flags string }

// report visits a declaration that has taken effect. Some forms print what is declared.
func (d *declaration) report(c *Command) flow {
	c.Expect(Succeeds)
	switch {
	case c.Captured() && d.flags == "-f" && d.variant != "export" && len(c.Args) > 2:
		c.Print(c.w.functionText(c.before, c.Args[2:]))
	case !strings.ContainsAny(d.flags, "pF") && !strings.HasPrefix(c.Args[len(c.Args)-1], "-") && len(c.Args) > 1:
		c.Print("")
	}
	c.w.visit(c)
	return c.w.finish(c)
}

// words takes arguments that only expansion has turned into flags or assignments.
func (d *declaration) words(w *walker, sc scope, s state, words []string) state {
	for _, word := range words {
		name, value, assigned := strings.Cut(word, "=")
		switch {
		case strings.HasPrefix(word, "-"):
			w.spend(len(d.flags))
			d.flags += word
		case !Known(name):
			s = s.mark(uncertainKey, "1")
		case syntax.ValidName(name) || strings.Contains(d.flags, "f"):
			s = d.begin(w, sc, s, name, !assigned)
			if assigned {
				s = w.set(s, name, value)
			}
			s = d.finish(w, s, name)
		}
	}
	return s
}

// begin makes the variable local, if the declaration does.
func (d *declaration) begin(w *walker, sc scope, s state, name string, naked bool) state {
	if len(sc.calls) == 0 || d.variant == "export" || d.variant == "readonly" || strings.ContainsAny(d.flags, "gfFp") {
		return s
	}
	key, old := localPrefix(sc)+name, s.vars.get(name)
	if s.vars.get(key) != "" {
		return s
	}
	w.spend(len(old))
	s = s.mark(key, "="+old)
	switch {
	case !w.lookup(s, name).Exported:
		return s.mark(name, unsetVar)
	case naked: // whether it keeps the value depends on how it was exported
		return w.forget(s, name)
	}
	return s
}

func (d *declaration) finish(w *walker, s state, name string) state {
	exports := d.variant == "export" || strings.Contains(d.flags, "x")
	switch variable := w.lookup(s, name); {
	case strings.Contains(d.flags, "f"):
		if exports {
			return s.mark(exportFnKey+name, "1")
		}
	case variable.Kind == expand.Indexed:
	case d.variant == "export" && strings.Contains(d.flags, "n"):
		if !variable.Set {
			return s.mark(name, unsetVar)
		}
		return s.mark(name, plainVar+variable.Str)
	case strings.ContainsAny(d.flags, "Anilu"): // the shell will change what is assigned
		if strings.Contains(d.flags, "n") && syntax.ValidName(variable.Str) {
			s = w.forget(s, variable.Str)
		}
		return s.mark(name, Unknown)
	case exports && !variable.Set:
		return s.mark(name, awaitedVar)
	case exports:
		w.step(len(variable.Str) / 1024)
		return s.export(name, variable.Str)
	}
	return s
}

func localPrefix(sc scope) string { return localKey + strconv.Itoa(len(sc.calls)) + ":" }
