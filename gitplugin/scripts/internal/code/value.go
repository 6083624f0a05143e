package code

import (
	"slices"
	"strings"

	"github.com/steer/steer/engine/shell"
)

// value is what an expression gives. Unless it is a string, its text is Unknown.
type value struct {
	text  string
	shape shape
	items []value
	named map[string]value // keyword arguments, or an object's fields
	keys  []string         // of named, in order
	name  string           // of a reference: the module or function, such as "os.system"
}

type shape uint8

const (
	scalar shape = iota
	list
	object
	reference
)

func unknown() value { return value{text: shell.Unknown} }

func stringOf(text string) value {
	if len(text) > maxText {
		return unknown()
	}
	return value{text: text}
}

func listOf(items ...value) value {
	if len(items) > maxItems {
		return unknown()
	}
	return value{text: shell.Unknown, shape: list, items: items}
}

func wordsOf(text string) value {
	var items []value
	for field := range strings.FieldsSeq(text) {
		items = append(items, stringOf(field))
	}
	return listOf(items...)
}

// objectOf returns the named part of v.
func objectOf(v value) value {
	return value{text: shell.Unknown, shape: object, named: v.named, keys: v.keys}
}

func referenceTo(name string) value { return value{text: shell.Unknown, shape: reference, name: name} }

// item returns one of items, or an unknown value.
func (v value) item(i int) value {
	if i >= 0 && i < len(v.items) {
		return v.items[i]
	}
	return unknown()
}

// set gives a name a value. A name keeps the place in which it first came.
func (v *value) set(name string, to value) {
	if v.named == nil {
		v.named = map[string]value{}
	}
	if _, there := v.named[name]; !there {
		v.keys = append(v.keys, name)
	}
	v.named[name] = to
}

// pairs returns an object's fields as a list of keys with their values, and any other value as it is.
func (v value) pairs() value {
	if len(v.keys) == 0 || len(v.keys) > maxRounds {
		return v
	}
	var pairs []value
	for _, key := range v.keys {
		pairs = append(pairs, listOf(stringOf(key), v.named[key]))
	}
	return listOf(pairs...)
}

// values is pairs without the keys.
func (v value) values() value {
	if len(v.keys) == 0 || len(v.keys) > maxRounds {
		return v
	}
	var values []value
	for _, key := range v.keys {
		values = append(values, v.named[key])
	}
	return listOf(values...)
}

// spread returns a list's items, and any other value alone.
func (v value) spread() []value {
	if v.shape == list {
		return v.items
	}
	return []value{v}
}

// words flattens values by one level, leaving out objects.
func words(values ...value) []string {
	var texts []string
	for _, v := range values {
		for _, item := range v.spread() {
			if item.shape != object {
				texts = append(texts, item.text)
			}
		}
	}
	return texts
}

func (v value) plus(w value) value {
	if v.shape == list || w.shape == list {
		return listOf(slices.Concat(v.spread(), w.spread())...)
	}
	return stringOf(v.text + w.text)
}
