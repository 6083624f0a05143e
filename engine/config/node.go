package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Kind is the shape of a Node.
type Kind uint8

// The shapes that YAML, TOML and JSON have in common.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// String names the shape as a problem's text does, such as "a list".
func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a list", "a mapping"}[k]
}

// Node is one value in a config file.
//
// Its readers never fail. Given the wrong shape they record a Problem on the file and return a zero value,
// so that one pass finds every mistake. A nil Node is an absent key: readers return zero values and record nothing.
type Node struct {
	Kind  Kind
	Key   string  // the key in the parent mapping; its letter case is not significant
	Text  string  // a Scalar's value; prefer Str, which keeps the spelling of numbers
	Items []*Node // a List's elements, or a Map's entries

	file   *File
	parent *Node
	typed  bool // decoded as a number, date or boolean, so Text may not be what was written
}

// Get returns a mapping's entry, or nil.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	for _, item := range n.Items {
		if strings.EqualFold(item.Key, key) {
			return item
		}
	}
	return nil
}

// Entries returns a mapping's entries. If valid keys are given, any other key is a problem and is left out.
func (n *Node) Entries(valid ...string) []*Node {
	if n == nil || n.Kind == Null || !n.is(Map) {
		return nil
	}
	unknown := func(item *Node) bool {
		return len(valid) > 0 && !slices.ContainsFunc(valid, func(key string) bool { return strings.EqualFold(key, item.Key) })
	}
	if !slices.ContainsFunc(n.Items, unknown) {
		return n.Items
	}
	for _, item := range n.Items {
		if unknown(item) {
			item.Unknown("key", item.Name(), valid)
		}
	}
	return slices.DeleteFunc(slices.Clone(n.Items), unknown)
}

// List returns a list's elements. Any other value stands for a list of one.
func (n *Node) List() []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// Str returns a single value as it was written, so that 1.10 stays "1.10".
func (n *Node) Str() string {
	if n == nil || !n.is(Scalar) {
		return ""
	}
	if n.typed {
		if at, exact := n.spot(); exact && at.text != "" {
			return at.text
		}
	}
	return n.Text
}

// Strings returns a list of values, or one value as a list.
func (n *Node) Strings() []string {
	var texts []string
	for _, item := range n.List() {
		if item.is(Scalar) {
			texts = append(texts, item.Str())
		}
	}
	return texts
}

// Bool reads true and false, and YAML's older yes, no, on and off.
func (n *Node) Bool() bool {
	if n == nil || !n.is(Scalar) {
		return false
	}
	switch strings.ToLower(n.Text) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		n.Problemf("%s must be true or false, not %q", n.label(), n.Text)
	}
	return false
}

// Int reads a whole number.
func (n *Node) Int() int {
	if n == nil || !n.is(Scalar) {
		return 0
	}
	value, err := strconv.Atoi(n.Text)
	if err != nil {
		n.Problemf("%s must be a whole number, not %q", n.label(), n.Text)
	}
	return value
}

// OneOf returns the valid name that the value spells, in any letter case, or "".
// What says in the problem's text what sort of name was wanted.
func (n *Node) OneOf(what string, valid ...string) string {
	if n == nil || !n.is(Scalar) {
		return ""
	}
	for _, name := range valid {
		if strings.EqualFold(name, n.Text) {
			return name
		}
	}
	n.Unknown(what, n.Text, valid)
	return ""
}

// Name returns Key in the letter case of the file. It costs a second parse of the file, once.
func (n *Node) Name() string {
	if at, exact := n.spot(); exact {
		return at.key
	}
	return n.Key
}

// Equal reports whether two nodes hold the same value.
func (n *Node) Equal(other *Node) bool {
	if n == nil || other == nil {
		return n == other
	}
	return n.Kind == other.Kind && strings.EqualFold(n.Key, other.Key) && n.Text == other.Text &&
		slices.EqualFunc(n.Items, other.Items, (*Node).Equal)
}

// File returns the file that holds the node, or nil for a rule compiled into the binary.
func (n *Node) File() *File {
	if n == nil {
		return nil
	}
	return n.file
}

// Problem describes something at the node's line without recording it.
func (n *Node) Problem(message string) Problem {
	if n.file == nil {
		return Problem{File: "a built-in rule", Message: message}
	}
	at, _ := n.spot()
	return Problem{File: n.file.Path, Line: at.line, Message: message}
}

// Problemf records a mistake at the node's line. It panics for a rule compiled into the binary.
func (n *Node) Problemf(format string, args ...any) {
	problem := n.Problem(fmt.Sprintf(format, args...))
	if n.file == nil {
		panic(problem)
	}
	n.file.problems = append(n.file.problems, problem)
}

// Unknown records that name is not a valid one of its sort, and offers the nearest that is.
func (n *Node) Unknown(what, name string, valid []string) {
	if len(valid) == 0 {
		n.Problemf("unknown %s %q; none is defined", what, name)
		return
	}
	distance := func(other string) int {
		return edits(strings.ToLower(name), strings.ToLower(other))
	}
	valid = slices.Compact(slices.Sorted(slices.Values(valid)))
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= max(2, len(name)/2) {
		n.Problemf("unknown %s %q; did you mean %q?", what, name, nearest)
		return
	}
	n.Problemf("unknown %s %q; use one of %s", what, name, strings.Join(valid, ", "))
}

// edits counts the slips between a typo and a word. One swap of neighbouring letters counts as one.
func edits(typo, word string) int {
	fewest, letters := levenshtein.ComputeDistance(typo, word), []rune(typo)
	for i := 1; i < min(len(letters), len(word)+1); i++ {
		swapped := slices.Clone(letters)
		swapped[i-1], swapped[i] = letters[i], letters[i-1]
		fewest = min(fewest, 1+levenshtein.ComputeDistance(string(swapped), word))
	}
	return fewest
}

func (n *Node) is(kind Kind) bool {
	if n.Kind != kind {
		n.Problemf("%s must be %s, but is %s", n.label(), kind, n.Kind)
	}
	return n.Kind == kind
}

func (n *Node) label() string {
	switch {
	case n.Key != "":
		return strconv.Quote(n.Name())
	case n.parent != nil:
		return "an item of " + n.parent.label()
	}
	return "the config"
}
