package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
)

const (
	matchTimeout = 150 * time.Millisecond
	// matchBudget is the time that one pattern gets over all the commands of a check.
	matchBudget = 300 * time.Millisecond
	// maxTimeouts is how many patterns may run out of time in a check before no more are tried.
	maxTimeouts = 2
)

// pattern is a regular expression that is compiled only for text in which a match could start.
type pattern struct {
	source   string
	options  regexp2.RegexOptions
	starts   []start
	compiled *regexp2.Regexp
}

func newPattern(source string, options regexp2.RegexOptions) *pattern {
	return &pattern{source: source, options: options | regexp2.RE2, starts: startsOf(source)}
}

// patterns match if any of them does.
type patterns []*pattern

func (e *Engine) patterns(arg *config.Node, options regexp2.RegexOptions) patterns {
	if arg == nil {
		return nil
	}
	if arg.Kind == config.Map {
		arg.Entries("pattern", "onUnknown")
		arg.Problemf("%s needs a pattern", arg.Name())
		return nil
	}
	var list patterns
	for _, item := range arg.List() {
		p := newPattern(item.Str(), options)
		list = append(list, p)
		if !e.validates(item) || item.Kind != config.Scalar {
			continue
		}
		if p.source == "" {
			item.Problemf("the pattern is empty; write . to match anything")
		} else if strings.Contains(p.source, "\b") {
			item.Problemf(`the pattern holds a backspace, which is what \b means in double quotes; use single quotes, or write \\b`)
		} else if err := p.compile(); err != nil {
			item.Problemf("bad pattern: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
	}
	if len(list) == 0 {
		arg.Problemf("%s has no pattern, so it can never match", arg.Name())
	}
	return list
}

func (p *pattern) compile() (err error) {
	if p.compiled, err = regexp2.Compile(p.source, p.options); err == nil {
		p.compiled.MatchTimeout = matchTimeout
	}
	return err
}

// match is Unknown if the pattern runs out of time.
func (p *pattern) match(c *Check, text string) Truth {
	if !slices.ContainsFunc(p.starts, func(s start) bool { return s.in(text) }) {
		return False
	}
	if p.compiled == nil && p.compile() != nil || c.matchTime[p] > matchBudget || c.timeouts >= maxTimeouts {
		return Unknown
	}
	began := time.Now()
	matched, err := p.compiled.MatchString(text)
	if err != nil {
		c.matchTime[p] = 2 * matchBudget
		c.timeouts++
		return Unknown
	}
	if spent := time.Since(began); spent > 200*time.Microsecond { // only backtracking is this slow
		c.matchTime[p] += spent
	}
	return TruthOf(matched)
}

func (ps patterns) match(c *Check, texts ...string) Truth {
	answer := False
	for _, p := range ps {
		for _, text := range texts {
			if answer = answer.Or(p.match(c, text)); answer == True {
				return True
			}
		}
	}
	return answer
}

// matchValue is Unknown for a value that is partly unknown, unless a pattern matches whatever that part is.
func (ps patterns) matchValue(c *Check, value string) Truth {
	if shell.Known(value) {
		return ps.match(c, value)
	}
	for _, p := range ps {
		// No placeholder can stand for all the text that a negation rules out.
		negates := strings.Contains(p.source, "(?!") || strings.Contains(p.source, "(?<!") || strings.Contains(p.source, "[^")
		matchesWith := func(part string) bool { return p.match(c, strings.ReplaceAll(value, shell.Unknown, part)) == True }
		if !negates && matchesWith(shell.Unknown) && matchesWith("") && matchesWith("any/thing 0") && value != shell.Unknown {
			return True
		}
	}
	return Unknown
}
