package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// definition is a value that the script has at some point given to a function, an alias or the traps.
type definition struct{ key, value string }

// defined sets a key whose value is code.
func (w *walker) defined(s state, key, value string) state {
	if d := (definition{key, value}); !slices.Contains(w.definitions[max(len(w.definitions)-16, 0):], d) {
		w.definitions = append(w.definitions, d)
	}
	return s.mark(key, value)
}

// meanings returns the code that a key holds. If merged paths disagree, that is all that it has ever held, and sure is false.
func (w *walker) meanings(s state, key string) (values []string, sure bool) {
	switch value := s.vars.get(key); value {
	case "":
		return nil, true
	case Unknown:
	default:
		return []string{value}, true
	}
	w.step(len(w.definitions) / 64)
	for _, d := range w.definitions {
		if d.key == key {
			values = append(values, d.value)
		}
	}
	w.step(len(values))
	slices.Sort(values)
	return slices.Compact(values), false
}

func (w *walker) define(sc scope, in paths, decl *syntax.FuncDecl) flow {
	names := decl.Names
	if decl.Name != nil {
		names = []*syntax.Lit{decl.Name}
	}
	if len(names) == 0 { // zsh runs an anonymous function at once
		return fanOut(in, func(s state) flow {
			e := &evaluation{w: w, state: s}
			args := append([]string{""}, e.fields(sc, decl.Args...)...)
			return w.function(sc, e.state, decl.Body, args, e.loose)
		})
	}
	// Looking back a little keeps a definition inside a loop from making every round's state differ.
	recent := max(len(w.bodies)-16, 0)
	index := recent + slices.Index(w.bodies[recent:], decl.Body)
	if index < recent {
		w.hold(decl.Body)
		index, w.bodies = len(w.bodies), append(w.bodies, decl.Body)
	}
	return in.each(func(s state) state {
		for _, name := range names {
			s = w.defined(s, funcKey+name.Value, strconv.Itoa(index))
		}
		return s
	}).end(Succeeds)
}

func (w *walker) body(index string) *syntax.Stmt {
	n, _ := strconv.Atoi(index) // define wrote it
	return w.bodies[n]
}

// function walks a call. Its last look into a recursion has Unknown arguments, and so stands for all deeper ones.
func (w *walker) function(sc scope, s state, body *syntax.Stmt, args []string, loose bool) flow {
	active := 0
	for _, name := range sc.calls {
		if name == args[0] && name != "" {
			active++
		}
	}
	inside := s.withParams(args[1:], loose)
	if active > maxRecursion {
		return s.end(Presumed)
	} else if active == maxRecursion {
		inside = s.mark("@", Unknown)
	}
	var returns flow
	sc = sc.deeper()
	sc.calls, sc.returns, sc.loop = append(slices.Clip(sc.calls), args[0]), &returns, nil
	prefix := localPrefix(sc)
	return w.stmt(sc, paths{inside}, body).join(returns).each(func(t state) state {
		for key, saved := range t.vars.under(prefix) {
			t = t.mark(key[len(prefix):], strings.TrimPrefix(saved, "=")).mark(key, "")
		}
		return t.mark("@", s.vars.get("@"))
	})
}

// functionText is what `declare -f` prints, which scripts hand on to another shell.
func (w *walker) functionText(s state, names []string) string {
	var text strings.Builder
	for _, name := range names {
		indexes, _ := w.meanings(s, funcKey+name)
		for _, index := range indexes {
			before := text.Len()
			text.WriteString(name + "() ")
			if syntax.NewPrinter().Print(&text, w.body(index)) != nil {
				return Unknown
			}
			text.WriteString("\n")
			w.step(4 + (text.Len()-before)/16)
		}
	}
	return text.String()
}

// alias walks a command whose first word is an alias for text.
func (w *walker) alias(sc scope, s state, text string, args []string) flow {
	sc = sc.deeper()
	sc.calls = append(slices.Clip(sc.calls), aliasKey+args[0])
	words := []string{text}
	for _, arg := range args[1:] {
		words = append(words, Quote(arg))
	}
	return w.script(sc, paths{s}, strings.Join(words, " "))
}

// runTraps walks the traps, whatever their signals, as a process ends.
func (w *walker) runTraps(sc scope, end flow) flow {
	trapped := func(s state) bool { return s.vars.get(trapKey) != "" }
	if !slices.ContainsFunc(end.ok, trapped) && !slices.ContainsFunc(end.fail, trapped) {
		return end
	}
	before, masked := end.settle(), false
	after := before.each(func(s state) state {
		traps, _ := w.meanings(s, trapKey)
		for _, trap := range traps {
			s = w.process(sc.deeper(), s, func(sc scope, s state) flow {
				end := w.script(sc, paths{s}, trap)
				masked = masked || sc.exits.ok.best() < ruledOut
				return end
			}).settle().one()
		}
		return s
	})
	if masked { // a trap that exits can turn failure into success
		end.ok = join(end.ok, end.fail)
	}
	return end.each(func(s state) state {
		if i := slices.IndexFunc(before, s.same); i >= 0 {
			s.world, s.out = after[i].world, after[i].out
		}
		return s
	})
}
