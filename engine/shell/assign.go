package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// assign carries out one assignment, substitutions included.
func (e *evaluation) assign(sc scope, a *syntax.Assign) {
	e.add(sc, a)
	if a.Name == nil || a.Naked {
		return
	}
	name := a.Name.Value
	old := e.w.lookup(e.state, name)
	switch {
	case a.Index != nil:
		e.state = e.state.mark(name, Unknown)
	case a.Array != nil:
		var items []string
		if a.Append {
			items = old.List
		}
		for _, element := range a.Array.Elems {
			if element.Index != nil || element.Value == nil || a.Append && old.Kind == expand.String {
				e.state = e.state.mark(name, Unknown)
				return
			}
			items = append(items, e.fields([]*syntax.Word{element.Value})...)
		}
		array := joinArray(items)
		e.w.spend(len(array))
		e.state = e.state.mark(name, array)
	default:
		value := e.single(expand.AssignValue, a.Value)
		if a.Append {
			value = old.String() + value
			e.w.spend(len(value))
		}
		e.state = e.w.set(e.state, name, value)
	}
}

// declare walks export, local, declare, readonly and typeset.
func (w *walker) declare(sc scope, s state, clause *syntax.DeclClause) flow {
	e := &evaluation{w: w, state: s}
	d := declaration{variant: clause.Variant.Value}
	args := []string{d.variant}
	for _, a := range clause.Args {
		if a.Name == nil {
			e.add(sc, a)
			words := e.fields([]*syntax.Word{a.Value})
			e.state, args = d.words(w, sc, e.state, words), append(args, words...)
			continue
		}
		name := a.Name.Value
		e.state = d.begin(sc, e.state, name, a.Naked)
		e.assign(sc, a)
		e.state = d.finish(w, e.state, name)
		if !a.Naked {
			name += "=" + w.lookup(e.state, name).String()
		}
		args = append(args, name)
	}
	return w.visit(w.newCommand(sc, e.state, args, w.seq)).end(Succeeds)
}

type declaration struct{ variant, flags string }

// words takes arguments that only expansion has turned into flags or assignments.
func (d *declaration) words(w *walker, sc scope, s state, words []string) state {
	for _, word := range words {
		name, value, assigned := strings.Cut(word, "=")
		switch {
		case strings.HasPrefix(word, "-"):
			d.flags += word
		case !Known(name):
			s = s.mark(uncertainKey, "1")
		case syntax.ValidName(name):
			if s = d.begin(sc, s, name, !assigned); assigned {
				s = w.set(s, name, value)
			}
			s = d.finish(w, s, name)
		}
	}
	return s
}

// begin makes the variable local, if the declaration does.
func (d *declaration) begin(sc scope, s state, name string, naked bool) state {
	if len(sc.calls) == 0 || d.variant == "export" || d.variant == "readonly" || strings.ContainsAny(d.flags, "gfFp") {
		return s
	}
	if key := localPrefix(sc) + name; s.vars.get(key) == "" {
		if s = s.mark(key, "="+s.vars.get(name)); naked {
			s = s.mark(name, unsetVar)
		}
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
	case d.variant == "export" && strings.Contains(d.flags, "n"):
		return s.mark(name, plainVar+variable.Str)
	case strings.ContainsAny(d.flags, "Anilu"): // the shell will change what is assigned
		return s.mark(name, Unknown)
	case exports && variable.Kind != expand.Indexed:
		return s.export(name, variable.Str)
	}
	return s
}

func localPrefix(sc scope) string { return localKey + strconv.Itoa(len(sc.calls)) + ":" }

// maxRecursion is how often a function is followed into itself.
const maxRecursion = 2

// function walks a call. The body may be one of several, if paths that defined it differently have been merged.
func (w *walker) function(sc scope, s state, index string, args []string) flow {
	n, err := strconv.Atoi(index)
	if err != nil {
		return s.mark(uncertainKey, "1").end(Presumed)
	}
	active := 0
	for _, name := range sc.calls {
		if name == args[0] {
			active++
		}
	}
	if active > maxRecursion {
		return s.end(Presumed)
	}
	var returns flow
	sc = sc.deeper()
	sc.calls, sc.returns, sc.loop = append(slices.Clip(sc.calls), args[0]), &returns, nil
	end := w.stmt(sc, paths{s.mark("@", joinArray(args[1:]))}, w.bodies[n])
	prefix := localPrefix(sc)
	return end.join(returns).each(func(t state) state {
		for key, saved := range t.vars.under(prefix) {
			t = t.mark(key[len(prefix):], strings.TrimPrefix(saved, "=")).mark(key, "")
		}
		return t.mark("@", s.vars.get("@"))
	})
}
