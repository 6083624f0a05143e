package code

import (
	"path"
	"slices"

	"github.com/steer/steer/engine/shell"
)

// statement reads a definition, an import, an assignment or an expression. Only the last has a value.
func (r *reader) statement() value {
	t, next := r.peek(0), r.peek(1)
	switch f := r.defined[r.i]; {
	case f != nil:
		r.i = f.body.stop
		if f.implicit {
			r.invoke(f, unknown())
		}
	case r.Language == Python && (t.says(" import ") || t.says(" from ") && (t.first || r.peek(-1).is(" ; "))):
		r.importPython()
	case r.Language == JavaScript && t.says(" import ") && !next.is(" ( . "):
		r.importJavaScript()
	case t.says(" for foreach "):
		r.loop()
	case t.says(" as ") && next.kind == word:
		r.vars[next.text], r.i = unknown(), r.i+2
	case t.is(" { ( [ ") && r.at(t.end+1).is(" = "):
		r.destructure()
	case t.kind != word:
		return r.expression()
	case next.is(" : ") && r.peek(2).kind == word && r.peek(3).is(" = ") && !t.says(keywords) && (t.first || r.peek(-1).says(" const let var ")):
		r.i += 4 // past a type
		r.vars[t.text] = r.assigned()
	case next.is(" , ") && r.severalTargets() > 0:
		names := r.part(r.i, r.severalTargets())
		r.i = names.stop + 1
		from := r.assigned()
		for all := listOf(from); r.peek(0).is(" , ") && r.more(); from = all {
			r.i++
			all.items = append(all.items, r.assigned())
		}
		names.bindItems(from)
	case next.is(" = "):
		r.i += 2
		r.vars[t.text] = r.assigned()
	case next.is(" += .= << "):
		r.i += 2
		r.vars[t.text] = r.lookup(t.text).plus(r.assigned())
	case next.is(" [ ") && r.at(next.end+1).is(" = ") && !t.says(keywords):
		r.vars[t.text], r.i = unknown(), next.end+2
	case r.vars[t.text].shape == list && next.is(" . ") && r.peek(2).says(" append push extend concat ") && r.peek(3).is(" ( "):
		r.i += 3
		r.vars[t.text] = r.vars[t.text].plus(flat(r.enter().items(false)))
	case r.vars[t.text].shape == list && next.is(" . ") && r.peek(2).says(" insert remove pop shift unshift splice clear delete "):
		r.vars[t.text], r.i = unknown(), r.i+3
	case t.says(" push array_push ") && (r.Language == Perl || r.Language == PHP):
		r.i++
		if next.is(" ( ") {
			next = r.peek(1)
			r.vars[next.text] = flat(r.enter().items(false))
		} else if next.kind == word {
			r.vars[next.text] = flat(r.items(true))
		}
	default:
		return r.expression()
	}
	return unknown()
}

// flat returns a list with the items of any list in it put in that list's place.
func flat(v value) value {
	var items []value
	for _, item := range v.items {
		items = append(items, item.spread()...)
		if len(items) > maxItems {
			break
		}
	}
	return listOf(items...)
}

// assigned reads the right side of an assignment, which is unknown if it goes on past one expression.
func (r *reader) assigned() value {
	if r.peek(0).says(" await ") {
		r.i++
	}
	v := r.expression()
	if t := r.peek(0); t.kind == 0 || t.is(" ; , ") || r.newStatement() && !t.is(" ? || && ") || t.says(" end ") {
		return v
	}
	return unknown()
}

// severalTargets returns where the "=" is if a statement such as `a, b = c` comes next, and otherwise 0.
func (r *reader) severalTargets() int {
	if r.Language != Python && r.Language != Ruby || r.bracketed() || !r.peek(0).first && !r.peek(-1).is(" ; : ") {
		return 0
	}
	i := r.i
	for (r.at(i).kind == word || r.at(i).is(" , * ")) && (i == r.i || !r.at(i).first) && r.spend(1) {
		i++
	}
	if !r.at(i).is(" = ") {
		return 0
	}
	return i
}

// destructure reads `{a, b: c} = module` and `(a, b) = list`.
func (r *reader) destructure() {
	byName := r.peek(0).is(" { ")
	names := r.enter()
	r.i++
	from := r.assigned()
	if byName {
		names.bindMembers(from, " : ")
	} else {
		names.bindItems(from)
	}
}

// lookup gives the value of a name that has just been read.
func (r *reader) lookup(name string) value {
	if v, ok := r.vars[name]; ok {
		return v
	}
	switch {
	case listed(keywords, name):
		return unknown()
	case r.functions[name] != nil:
		// A function that is named but not called is passed to something that will call it.
		if callee := referenceTo(name); !r.peek(0).is(" ( ") && !r.startsBareArguments(callee) {
			r.invoke(r.functions[name], unknown())
		}
	case name == "shift" && r.Language == Perl && r.vars["@_"].shape == list && r.peek(0).is(" ; "):
		args := r.vars["@_"]
		r.vars["@_"] = listOf(args.items[min(1, len(args.items)):]...)
		return args.item(0)
	case r.File != "" && listed(" __file__ __FILE__ __filename ", name):
		return stringOf(r.File)
	case r.File != "" && listed(" __dirname __dir__ __DIR__ ", name):
		return stringOf(path.Dir(r.File))
	case listed(" undefined None nil null ", name):
		return objectOf(value{})
	case listed(" Git Rugged ", name):
		r.Opaque = true
	}
	if i := slices.IndexFunc(r.starred, func(module string) bool { return r.matters(module + "." + name) }); i >= 0 {
		return referenceTo(r.starred[i] + "." + name)
	}
	return referenceTo(name)
}

// member reads what follows the name of one of v's members.
func (r *reader) member(v value, name string) value {
	if field, ok := v.named[name]; ok {
		return field
	}
	if listed(" forEach each map ", name) {
		r.iterate(v.pairs())
	}
	if v.shape == reference && len(v.name) < 200 {
		full := v.name + "." + name
		if listed(" Dir.pwd Dir.getwd ", full) {
			return stringOf(r.Dir)
		}
		own := listed(" self this $this ", v.name) || v.name != "" && v.name[0] >= 'A' && v.name[0] <= 'Z'
		if r.functions[name] == nil || r.matters(full) || !own {
			return referenceTo(full)
		}
	}
	if f := r.functions[name]; f != nil && (v.shape != scalar || v.text == shell.Unknown) {
		if callee := referenceTo(name); r.peek(0).is(" ( ") || r.startsBareArguments(callee) {
			return callee
		}
		r.invoke(f, unknown())
		return unknown()
	}
	args := listOf()
	if r.peek(0).is(" ( ") {
		args = r.enter().items(false)
	}
	return method(v, name, args)
}
