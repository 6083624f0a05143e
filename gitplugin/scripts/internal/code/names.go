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
		if r.i = f.body.stop; f.implicit {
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
	case next.is(" = "):
		r.i += 2
		r.vars[t.text] = r.assigned()
	case next.is(" += .= << "):
		r.i += 2
		r.vars[t.text] = r.lookup(t.text).plus(r.assigned())
	case next.is(" [ ") && r.at(next.end+1).is(" = "):
		r.vars[t.text], r.i = unknown(), next.end+2
	case r.vars[t.text].shape == list && next.is(" . ") && r.peek(2).says(" append push extend concat ") && r.peek(3).is(" ( "):
		r.i += 3
		r.vars[t.text] = r.vars[t.text].plus(flat(r.enter().items(false)))
	case r.vars[t.text].shape == list && next.is(" . ") && r.peek(2).says(" insert remove pop shift unshift splice clear delete "):
		r.vars[t.text], r.i = unknown(), r.i+3
	case t.says(" push array_push ") && (r.Language == Perl || r.Language == PHP):
		if r.i++; next.is(" ( ") {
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
		if items = append(items, item.spread()...); len(items) > maxItems {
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

// destructure reads `{a, b: c} = module` and `(a, b) = list`.
func (r *reader) destructure() {
	byName := r.peek(0).is(" { ")
	names := r.enter()
	r.i++
	from := r.assigned()
	if byName {
		names.bindMembers(from, " : ")
		return
	}
	for n := 0; names.more(); names.i++ {
		if t := names.peek(0); t.kind == word {
			r.vars[t.text] = from.item(n)
			if t.text[0] == '@' && from.shape == list {
				r.vars[t.text] = listOf(from.items[min(n, len(from.items)):]...)
			}
			n++
		}
	}
}

// loop reads the head of a for loop. Over a list that is known, its one variable is each item in turn.
func (r *reader) loop() {
	r.i++
	head := r
	if r.peek(0).is(" ( ") && r.Language != Python {
		head = r.enter()
	}
	var names []string
	for ; head.more() && (head.peek(0).kind == word || head.peek(0).is(" , ")) && !head.peek(0).says(" in of as "); head.i++ {
		if t := head.peek(0); t.kind == word && !t.says(keywords) {
			names = append(names, t.text)
		}
	}
	over := unknown()
	switch t := head.peek(0); {
	case t.says(" as ") && len(names) == 1:
		over, names = r.lookup(names[0]), []string{head.peek(1).text}
	case t.says(" in of "):
		head.i++
		over = head.expression()
	case t.is(" ( "):
		over = flat(head.enter().items(false))
	}
	for _, name := range names {
		if r.vars[name] = unknown(); len(names) == 1 {
			r.vars[name] = over.each()
		}
	}
	if head != r {
		head.run()
	}
}

// comprehension reads ahead for a Python loop whose body comes first.
func (r *reader) comprehension() {
	for i := r.i; i < r.stop && r.spend(1); i = max(i, r.at(i).end) + 1 {
		if r.at(i).says(" for ") {
			r.part(i, r.stop).loop()
			return
		}
	}
}

// iterate binds the parameter of the function or block that comes next, as in forEach(c => ...) and each { |c| ... }.
func (r *reader) iterate(over value) {
	ahead := 0
	for ahead < 4 && (r.peek(ahead).is(" ( { | ") || r.peek(ahead).says(" do async function ")) {
		ahead++
	}
	if t := r.peek(ahead); r.functions[t.text] != nil && r.peek(ahead+1).is(" ) ") {
		r.invoke(r.functions[t.text], listOf(over.each()))
	} else if t.kind == word && ahead > 0 && r.peek(ahead+1).is(" => ) | , ") {
		r.vars[t.text] = over.each()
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
		return objectOf(nil)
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
		r.iterate(v)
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
