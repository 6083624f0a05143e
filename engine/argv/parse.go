package argv

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Parse splits the words that follow a program's name. It never fails: what the table does not
// explain is kept as a flag without a value, or as an operand.
func (s *Spec) Parse(words []string) *Line {
	p := parser{Line: &Line{Spec: s, Dashes: -1}, style: s.Style, words: words}
	if p.style == Cobra {
		p.takeCobraPath()
	}
	for len(p.words) > 0 {
		word := p.next()
		switch {
		case word == "--" || p.style == Git && word == "--end-of-options":
			if word == "--" {
				p.Dashes = len(p.Operands)
			}
			p.takeRest()
		case len(word) < 2 || word[0] != '-':
			p.operand(word)
		case word[1] == '-':
			p.long(word[2:])
		case p.style == Exact:
			p.long(word[1:])
		default:
			p.bundle(word[1:])
		}
	}
	return p.Line
}

type parser struct {
	*Line
	style Style
	words []string
}

func (p *parser) next() string {
	if len(p.words) == 0 {
		return ""
	}
	word := p.words[0]
	p.words = p.words[1:]
	return word
}

func (p *parser) takeRest() {
	p.Operands, p.words = append(p.Operands, p.words...), nil
}

func (p *parser) enter(sub *Spec) {
	p.Spec, p.Sub = sub, append(p.Sub, sub.MainName())
}

func (p *parser) operand(word string) {
	if len(p.Operands) == 0 && p.style != Cobra {
		if sub := p.Spec.Find(word); sub != nil {
			p.enter(sub)
			p.Global, p.Flags = append(p.Global, p.Flags...), nil
			return
		}
	}
	p.Operands = append(p.Operands, word)
	if p.Spec.InOrder {
		p.takeRest()
	}
}

// takeCobraPath finds the subcommand as cobra does: before it is known, a lone flag swallows the next word
// unless the current level lists it as having no value.
func (p *parser) takeCobraPath() {
	for i := 0; i < len(p.words) && p.words[i] != "--"; {
		word := p.words[i]
		if strings.HasPrefix(word, "-") {
			lone := !strings.Contains(word, "=") && (len(word) == 2 || strings.HasPrefix(word, "--"))
			if opt, known := p.exact(strings.TrimLeft(word, "-")); lone && (!known || opt.takes == '=') {
				i++
			}
			i++
			continue
		}
		sub := p.Spec.Find(word)
		if sub == nil {
			return
		}
		p.enter(sub)
		p.words = slices.Delete(slices.Clone(p.words), i, i+1)
	}
}

func (p *parser) long(text string) {
	name, value, attached := strings.Cut(text, "=")
	opt := p.lookup(name)
	if opt.takes == '=' && !attached && !opt.off {
		value = p.next()
	}
	p.add(opt, value)
}

// maxRepeats is how often one letter counts in a bundle, which bounds the cost of a huge one.
const maxRepeats = 16

func (p *parser) bundle(letters string) {
	var seen [utf8.RuneSelf + 1]uint8 // the last stands for all that are not ASCII
	for letters != "" {
		letter, size := utf8.DecodeRuneInString(letters)
		count := &seen[min(letter, utf8.RuneSelf)]
		if *count == maxRepeats && !strings.HasPrefix(letters[size:], "=") {
			letters = letters[size:]
			continue
		}
		*count++
		opt, _ := p.exact(letters[:size])
		letters = letters[size:]
		switch {
		case p.style == Cobra && strings.HasPrefix(letters, "="):
			p.add(opt, letters[1:])
		case opt.takes == 0:
			p.add(opt, "")
			continue
		case opt.takes == '=' && letters == "":
			p.add(opt, p.next())
		default:
			p.add(opt, letters)
		}
		return
	}
}

func (p *parser) add(opt option, value string) {
	if opt.takes == 0 && value != "" && p.style != Git {
		on, err := strconv.ParseBool(value)
		opt.off = err == nil && !on
	}
	p.Flags = append(p.Flags, Flag{opt.names, value, opt.off})
}

// option is one row of Spec.Flags.
type option struct {
	names string
	takes byte // '=', '?' or 0
	off   bool
}

func row(field string) option {
	if last := field[len(field)-1]; last == '=' || last == '?' {
		return option{names: field[:len(field)-1], takes: last}
	}
	return option{names: field}
}

// exact finds a spelling in the table. It searches the text, which is several times quicker than splitting it.
func (p *parser) exact(name string) (option, bool) {
	table := p.Spec.Flags
	for at := 0; name != "" && !strings.ContainsAny(name, "|"+space); at++ {
		i := strings.Index(table[at:], name)
		if i < 0 {
			break
		}
		at += i
		field := table[strings.LastIndexAny(table[:at], space)+1:]
		if end := strings.IndexAny(field, space); end >= 0 {
			field = field[:end]
		}
		if opt := row(field); spells(opt.names, name) {
			return opt, true
		}
	}
	// "|" would make the name into several spellings.
	return option{names: strings.ReplaceAll(name, "|", "¦")}, false
}

const space = " \t\r\n"

// lookup resolves a long flag. An ambiguous prefix stays unresolved, since the program will refuse it.
func (p *parser) lookup(name string) option {
	unknown, ok := p.exact(name)
	if ok || name == "" || p.style == Cobra || p.style == Exact {
		return unknown
	}
	var candidates []option
	for field := range strings.FieldsSeq(p.Spec.Flags) {
		opt := row(field)
		long := Flag{Names: opt.names}.Name()
		if len(long) < 2 {
			continue
		}
		if strings.HasPrefix(long, name) {
			candidates = append(candidates, opt)
			continue
		}
		opposite, negative := strings.CutPrefix(long, "no-")
		if !negative && name[0] == 'n' {
			opposite = "no-" + long
		}
		if p.style == Git && strings.HasPrefix(opposite, name) {
			opt.off = true
			if opposite == name {
				return opt
			}
			candidates = append(candidates, opt)
		}
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	return unknown
}
