package gitplugin

import (
	"cmp"
	"os/exec"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	mvshell "mvdan.cc/sh/v3/shell"

	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/shell"
)

// maxAliases is how many aliases are followed one after another. git itself refuses a loop.
const maxAliases = 16

// runAlias has the walker report what an alias, or a typo that git would correct, really runs.
func (v *view) runAlias(name string) {
	args, rest := v.cmd.Args, v.line.Operands[1:]
	before := args[:len(args)-len(rest)-1]
	chain := 0
	for _, wrapper := range v.cmd.Wrappers {
		if wrapper == "git" {
			chain++
		}
	}
	if !shell.Known(name) || chain >= maxAliases {
		return
	}
	alias := v.setting("alias." + name)
	if alias == shell.Unknown {
		v.action.Check.Warn("", "git could not list its aliases, so `git "+name+"` was not judged")
		return
	}
	if script, isShell := strings.CutPrefix(alias, "!"); isShell {
		if len(rest) > 0 {
			script += ` "$@"`
		}
		n := shell.Nested{Script: script, Args: append([]string{name}, rest...), Dir: cmp.Or(v.root, v.dir), Tail: true}
		var passed []string
		for _, s := range v.passedSettings() {
			passed = append(passed, "'"+s.key+"="+s.value+"'")
		}
		if passed != nil {
			n.Env = []string{"GIT_CONFIG_PARAMETERS=" + strings.Join(passed, " ")}
		}
		if globalFlags(v.line).Has("git-dir") {
			n.Env = append(n.Env, "GIT_DIR="+cmp.Or(v.tree, shell.Unknown))
		}
		v.cmd.Run(n)
		return
	}
	words, err := mvshell.Fields(alias, func(name string) string { return "$" + name })
	if err != nil {
		words = strings.Fields(alias)
	}
	if len(words) == 0 {
		words = v.corrected(name)
	}
	if len(words) > 0 {
		v.cmd.Run(shell.Nested{Args: slices.Concat(before, words, rest), Tail: true})
	}
}

// runSubtree has the walker report the push that `git subtree push REMOTE [+][COMMIT:]BRANCH` ends in, which is never forced.
func (v *view) runSubtree() {
	args, rest := v.cmd.Args, v.line.Operands[1:]
	line := (&argv.Spec{Style: argv.Git, Flags: "P|prefix= m|message= b|branch= annotate= onto= h|help"}).Parse(rest)
	if line.Operand(0) != "push" || len(line.Operands) != 3 || line.Has("help") {
		return
	}
	branch := strings.TrimPrefix(line.Operand(2), "+")
	push := []string{"push", line.Operand(1), shell.Unknown + ":" + heads + branch[strings.IndexByte(branch, ':')+1:]}
	v.cmd.Run(shell.Nested{Args: slices.Concat(args[:len(args)-len(rest)-1], push), Tail: true})
}

// corrected returns the command that help.autocorrect would run in place of a typo, if any.
func (v *view) corrected(typo string) []string {
	if slices.Contains([]string{"", "0", "false", "off", "no", "never", "show", "prompt"}, strings.ToLower(v.setting("help.autocorrect"))) {
		return nil
	}
	if _, err := exec.LookPath("git-" + typo); err == nil {
		return nil
	}
	for distance := 1; distance <= 2; distance++ {
		for _, sub := range grammar.Subs {
			if levenshtein.ComputeDistance(typo, sub.MainName()) == distance {
				return []string{sub.MainName()}
			}
		}
	}
	return nil
}

// runNested has the walker report the commands that git runs for the user. It reports whether that is all the command does.
func (v *view) runNested() bool {
	line := v.line
	switch {
	case line.Is("submodule", "foreach") && len(line.Operands) == 1:
		v.cmd.Run(shell.Nested{Script: line.Operands[0], Dir: shell.Unknown})
	case line.Is("submodule", "foreach") && len(line.Operands) > 1:
		v.cmd.Run(shell.Nested{Args: line.Operands, Dir: shell.Unknown})
	case line.Is("bisect", "run") && len(line.Operands) > 0:
		v.cmd.Run(shell.Nested{Args: line.Operands, Dir: v.dir})
	case line.Is("rebase"):
		for _, script := range line.Values("exec") {
			v.cmd.Run(shell.Nested{Script: script, Dir: v.dir})
		}
		return false
	default:
		return false
	}
	return true
}
