// Package argv splits a command's words into subcommand, flags and operands, from a table.
package argv

import (
	"slices"
	"strings"
)

// Style is the option parser that a program uses.
type Style uint8

const (
	// Getopt bundles short flags and accepts a unique prefix of a long one.
	Getopt Style = iota
	// Git is Getopt with --no-NAME, and each level of subcommand has its own flags.
	Git
	// Cobra has no prefixes, takes --flag=false, and lets a subcommand's flags come before its name.
	Cobra
	// Exact has neither bundles nor prefixes.
	Exact
)

// Spec describes a program or one of its subcommands.
type Spec struct {
	// Name is the word that selects it, then any aliases: "create|new".
	Name string
	// Flags lists the flags, separated by white space. Each gives its spellings without dashes, and ends
	// in "=" if it takes a value or in "?" if it takes one only when attached: "f|force o|output= color?".
	// A flag that is not listed is taken to have no value.
	Flags string
	// Subs are the subcommands.
	Subs []Spec
	// InOrder ends the flags at the first operand, as in a program that runs another.
	InOrder bool
	// Style is read from the outermost Spec only.
	Style Style
}

// Line is a parsed command line.
type Line struct {
	Sub      []string // the subcommand path, under its main names
	Global   []Flag   // flags before the last subcommand, where those are a separate set
	Flags    []Flag   // in the order given
	Operands []string
	Dashes   int   // how many operands came before "--", or -1 if there was none
	Spec     *Spec // of the last subcommand
}

// Flag is one flag as it was given.
type Flag struct {
	Names string // every spelling from the table, joined by "|"
	Value string
	Off   bool // given as --no-NAME or NAME=false
}

// Is reports whether name, without dashes, is one of the flag's spellings.
func (f Flag) Is(name string) bool { return spells(f.Names, name) }

// Name returns the flag's last spelling in the table, which is its long one.
func (f Flag) Name() string { return f.Names[strings.LastIndexByte(f.Names, '|')+1:] }

// Is reports whether the subcommand path is exactly sub.
func (l *Line) Is(sub ...string) bool { return slices.Equal(l.Sub, sub) }

// Has reports whether any of the flags is in effect: given, and not switched off later.
// "no-NAME" is in effect when NAME was switched off last.
func (l *Line) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		if flag, ok := l.last(name); ok {
			return !flag.Off
		}
		positive, negated := strings.CutPrefix(name, "no-")
		flag, ok := l.last(positive)
		return negated && ok && flag.Off
	})
}

// Value returns the last value given for a flag, and whether the flag is in effect.
func (l *Line) Value(name string) (string, bool) {
	flag, ok := l.last(name)
	return flag.Value, ok && !flag.Off
}

// Values returns every value of a flag that may be repeated.
func (l *Line) Values(name string) []string {
	var values []string
	for _, flag := range l.Flags {
		switch {
		case !flag.Is(name):
		case flag.Off:
			values = nil
		default:
			values = append(values, flag.Value)
		}
	}
	return values
}

// Last returns whichever of the flags came last, for flags that cancel each other. It returns "" if none is in effect.
func (l *Line) Last(names ...string) string {
	for _, flag := range slices.Backward(l.Flags) {
		if i := slices.IndexFunc(names, flag.Is); i >= 0 {
			if flag.Off {
				return ""
			}
			return names[i]
		}
	}
	return ""
}

// Operand returns operand i, or "" if there are not that many.
func (l *Line) Operand(i int) string {
	if i < len(l.Operands) {
		return l.Operands[i]
	}
	return ""
}

func (l *Line) last(name string) (Flag, bool) {
	for _, flag := range slices.Backward(l.Flags) {
		if flag.Is(name) {
			return flag, true
		}
	}
	return Flag{}, false
}

// Find returns the subcommand that word selects, or nil.
func (s *Spec) Find(word string) *Spec {
	for i := range s.Subs {
		if spells(s.Subs[i].Name, word) {
			return &s.Subs[i]
		}
	}
	return nil
}

// MainName returns Name without its aliases.
func (s *Spec) MainName() string {
	name, _, _ := strings.Cut(s.Name, "|")
	return name
}

// FlagNames returns every spelling of every flag, without dashes.
func (s *Spec) FlagNames() []string {
	return strings.FieldsFunc(s.Flags, func(r rune) bool { return strings.ContainsRune(" \t\n|=?", r) })
}

func spells(names, name string) bool {
	for spelling := range strings.SplitSeq(names, "|") {
		if spelling == name {
			return true
		}
	}
	return false
}
