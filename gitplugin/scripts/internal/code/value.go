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
	name  string           // of a reference: the module or function, such as "os.system"
}

type shape uint8

const (
	scalar shape = iota
	list
	anyOf // a loop variable, which is each of items in turn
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

func objectOf(named map[string]value) value {
	return value{text: shell.Unknown, shape: object, named: named}
}

func referenceTo(name string) value { return value{text: shell.Unknown, shape: reference, name: name} }

// item returns one of items, or an unknown value.
func (v value) item(i int) value {
	if i < len(v.items) {
		return v.items[i]
	}
	return unknown()
}

// each returns the variable of a loop over v.
func (v value) each() value {
	if v.shape != list {
		return unknown()
	}
	return value{text: shell.Unknown, shape: anyOf, items: v.items}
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
