package code

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/steer/steer/engine/shell"
)

// reader is a place in a stretch of tokens. Every method that reads moves it on, whatever the tokens are.
type reader struct {
	*machine
	tokens  []token
	i, stop int
	defined map[int]*function // by the index of the token that starts the definition
}

// read returns a reader of all the tokens, with the functions that they define made known.
func (m *machine) read(tokens []token) *reader {
	r := &reader{machine: m, tokens: tokens, stop: len(tokens)}
	r.findFunctions()
	return r
}

// part returns a reader of the tokens from start up to stop.
func (r *reader) part(start, stop int) *reader {
	part := *r
	part.i, part.stop = start, min(stop, r.stop)
	return &part
}

// at returns a token by its index, or the zero token outside the stretch.
func (r *reader) at(i int) token {
	if i < 0 || i >= r.stop {
		return token{}
	}
	return r.tokens[i]
}

func (r *reader) peek(ahead int) token { return r.at(r.i + ahead) }

func (r *reader) more() bool { return r.i < r.stop && r.spend(1) }

// enter returns a reader of what is inside the bracket that comes next, and moves past it.
func (r *reader) enter() *reader {
	end := r.peek(0).end
	inner := r.part(r.i+1, end)
	r.i = end + 1
	return inner
}

// newStatement reports whether the next token is the first on a line, in a language where that ends a statement.
func (r *reader) newStatement() bool {
	return r.peek(0).first && r.Language != Perl && r.Language != PHP
}

// run reads statements. It returns the value of the only one, or else an unknown value.
func (r *reader) run() value {
	result := unknown()
	for count := 0; r.more(); count++ {
		if v := r.statement(); count == 0 {
			result = v
		} else {
			result = unknown()
		}
	}
	return result
}

// items reads what stands between commas. An item that is more than one expression, such as a ? b : c, is unknown.
// With bare, it reads the arguments of a call without brackets, and ends at the first item that no comma follows.
func (r *reader) items(bare bool) value {
	if r.Language == Python {
		r.comprehension()
	}
	all := listOf()
	for r.more() {
		key := r.key()
		spread := r.peek(0).is(" * ... ") || r.peek(0).kind == fields && r.Language == Perl || strings.HasPrefix(r.peek(0).text, "@") && r.Language == Perl
		options := r.peek(0).is(" ** ")
		if r.peek(0).is(" * ... ** ") {
			r.i++
		}
		v := r.statement()
		for !bare && r.more() && !r.peek(0).is(" , ") {
			r.statement()
			v = unknown()
		}
		switch {
		case key != "":
			all.set(key, v)
		case spread && v.shape == object, options && r.inObject():
			for _, name := range v.keys {
				all.set(name, v.named[name])
			}
			r.spend(len(v.keys))
		case options:
			all.items = append(all.items, objectOf(v))
		case len(all.items) > maxItems:
		case spread:
			all.items = append(all.items, v.spread()...)
		default:
			all.items = append(all.items, v)
		}
		if !r.peek(0).is(" , ") {
			break
		}
		r.i++
	}
	return all
}

// key reads the name of a keyword argument or of a field, if one comes next.
func (r *reader) key() string {
	at := 0
	if r.peek(0).is(" : ") {
		at++
	}
	name, sign := r.peek(at), r.peek(at+1)
	switch {
	case name.kind != word && name.kind != literal:
		return ""
	case sign.is(" : "), sign.is(" = ") && r.Language == Python, sign.is(" => ") && r.Language != JavaScript:
		r.i += at + 2
	case r.Language != JavaScript || !name.says(" cwd ") || !r.peek(-1).is(" { , ") || !r.inObject():
		return ""
	}
	return cmp.Or(name.text+strings.Join(name.parts, ""), shell.Unknown)
}

func (r *reader) inObject() bool { return r.stop < len(r.tokens) && r.tokens[r.stop].is(" } ") }

// expression reads operands joined by the operators that make strings, lists and paths.
func (r *reader) expression() value {
	v := r.operand()
	for r.more() {
		switch t := r.peek(0); {
		case t.is(" + "), t.is(" . ") && (r.Language == Perl || r.Language == PHP):
			r.i++
			v = v.plus(r.operand())
		case t.is(" % "):
			r.i++
			v = format(v.text, r.operand())
		case t.is(" / "):
			r.i++
			v = stringOf(v.text + "/" + r.operand().text)
		case t.kind == literal && r.Language == Python && r.peek(-1).kind == literal && (!t.first || r.peek(-1).indent <= t.indent && r.bracketed()):
			v = v.plus(r.operand())
		default:
			return v
		}
		r.spend(len(v.text)/64 + len(v.items))
	}
	return v
}

func (r *reader) bracketed() bool { return r.stop < len(r.tokens) && r.tokens[r.stop].is(" ) ] } ") }

// operand reads a value with the calls, members and indexes that follow it.
func (r *reader) operand() value {
	r.depth++
	defer func() { r.depth-- }()
	if !r.more() {
		return unknown()
	}
	v := r.primary()
	for r.more() {
		switch t := r.peek(0); {
		case r.peek(-1).kind == mark && !r.peek(-1).is(" ) ] } "):
			return v
		case r.peek(1).kind == word && (t.is(" -> :: ?. ") || t.is(" . ") && r.Language != Perl && r.Language != PHP):
			r.i += 2
			v = r.member(v, r.peek(-1).text)
		case r.newStatement() || v.shape != reference && r.peek(-1).says(keywords):
			return v
		case t.is(" ( "):
			v = r.call(v, t.line, r.enter().items(false))
		case t.is(" [ ") && !r.startsBareArguments(v):
			v = r.index(v, r.enter().run())
		case t.kind == literal && r.Language == JavaScript && v.shape == reference && listed(shellTags, v.name):
			r.start(t.line, r.Dir, r.primary())
			v = unknown()
		case r.startsBareArguments(v):
			return r.call(v, t.line, r.items(true))
		default:
			return v
		}
	}
	return v
}

const keywords = " if elif elsif else unless while until for foreach in of and or not return await async yield new do then " +
	"const let var my our local with assert lambda export default try except finally "

// startsBareArguments reports whether what comes next are the arguments of a call with no brackets, as in Perl and Ruby.
func (r *reader) startsBareArguments(callee value) bool {
	t := r.peek(0)
	if r.Language != Perl && r.Language != Ruby || callee.shape != reference || !r.matters(callee.name) {
		return false
	}
	return !r.newStatement() && (t.kind > mark && !t.says(keywords+"end ") || t.is(" * [ "))
}

func (r *reader) primary() value {
	switch t := r.peek(0); {
	case t.is(" ( "):
		group := r.enter().items(false)
		if len(group.items) == 1 && !r.peek(-2).is(" , ") {
			return group.items[0]
		}
		return group
	case t.is(" [ "):
		return r.enter().items(false)
	case t.is(" { "):
		return objectOf(r.enter().items(false))
	case t.kind == word:
		r.i++
		return r.lookup(t.text)
	case t.kind == literal:
		r.i++
		return r.interpolate(t)
	case t.kind == fields:
		r.i++
		return wordsOf(r.interpolate(t).text)
	case t.kind == command:
		r.i++
		r.start(t.line, r.Dir, r.interpolate(t))
	case t.kind == other && t.text != "":
		r.i++
		return stringOf(t.text)
	default:
		r.i++
	}
	return unknown()
}

func (r *reader) interpolate(t token) value {
	var text strings.Builder
	for i, part := range t.parts {
		r.spend(len(part) / 16)
		if i%2 == 1 {
			inner := r.evaluate(part, t.line)
			part = inner.text
			if inner.shape == list && r.Language == Perl {
				part = strings.Join(words(inner), " ")
			}
		}
		text.WriteString(part)
		if text.Len() > maxText {
			return unknown()
		}
	}
	return stringOf(text.String())
}

// evaluate reads code that stands inside a string.
func (m *machine) evaluate(text string, line int) value {
	if !m.spend(len(text)) {
		return unknown()
	}
	tokens := lex(m.Language, text, false)
	for i := range tokens {
		tokens[i].line = line
	}
	return m.read(tokens).run()
}

func (r *reader) index(v, by value) value {
	if v.shape == reference {
		r.Opaque = r.Opaque || !shell.Known(by.text) && r.peek(0).is(" ( ")
		return referenceTo(v.name + "." + by.text)
	}
	if field, ok := v.named[by.text]; ok {
		return field
	}
	if n, err := strconv.Atoi(by.text); err == nil && r.Language != Perl {
		return v.item(n)
	}
	return unknown()
}
