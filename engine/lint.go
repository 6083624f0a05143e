package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/config"
)

// checkCommandPattern finds patterns that are anchored at text with which no command of the rule's can begin.
func (e *Engine) checkCommandPattern(n *config.Node, s *selector) {
	for _, p := range s.pattern {
		all := func(impossible func(literal string) bool) bool {
			return !slices.ContainsFunc(p.starts, func(s start) bool { return !s.anchored || !impossible(s.literal) })
		}
		inDirectory := func(literal string) bool {
			program, _, _ := strings.Cut(literal, " ")
			return strings.Contains(program, "/")
		}
		if all(inDirectory) || len(p.starts) == 1 && strings.HasPrefix(strings.Replace(p.source, `\`, "", 1), "^./") {
			n.Problemf("it can never match: a pattern sees the program's base name, so leave its directory out")
		}
		// An action called git.message comes from the program git.
		program, _, _ := strings.Cut(strings.Join(s.on, "."), ".")
		ofProgram := e.program(program) != nil && !slices.ContainsFunc(s.on, func(kind string) bool { return !strings.HasPrefix(kind, program+".") })
		if ofProgram && all(func(literal string) bool {
			return !strings.HasPrefix(literal, program) && !strings.HasPrefix(program, literal)
		}) {
			n.Problemf("it can never match: a pattern reads the whole %s command; test a fact with `when`, as in `when: {subject: ^WIP}`", program)
		}
	}
}

// checkSubcommand warns of a slip of the fingers. It is no error, since tables do not list every subcommand or alias.
func (e *Engine) checkSubcommand(n *config.Node, parent *argv.Spec, word string) {
	letters := func(text string) string { return string(slices.Sorted(slices.Values([]rune(text)))) }
	for _, sub := range parent.Subs {
		if name := sub.MainName(); letters(name) == letters(word) || len(name) > 4 && levenshtein.ComputeDistance(name, word) == 1 {
			e.Warnings = append(e.Warnings, n.Problem(fmt.Sprintf("steer knows no subcommand %q; did you mean %q?", word, name)))
			return
		}
	}
}
