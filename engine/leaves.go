package engine

import (
	"os"
	"slices"
	"strings"

	"github.com/dlclark/regexp2"

	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
)

func (e *Engine) factPattern(name string) func(*config.Node) Test {
	return func(arg *config.Node) Test {
		list := e.patterns(arg, 0)
		for i, p := range list {
			if rest, ok := strings.CutPrefix(strings.TrimPrefix(p.source, "^"), "~/"); ok && (name == "cwd" || name == "path") {
				list[i] = newPattern("^"+regexp2.Escape(os.Getenv("HOME"))+"/"+rest, 0)
			}
		}
		return func(a *Action) Truth {
			value, ok := a.Fact(name)
			if !ok {
				return False
			}
			if name == "cwd" && !shell.Known(value) {
				return Unknown
			}
			if relative, inside := a.fromRoot(value); inside && name == "path" {
				return list.matchValue(a.Check, value).Or(list.matchValue(a.Check, relative))
			}
			return list.matchValue(a.Check, value)
		}
	}
}

// fromRoot returns a path as seen from the project's root.
func (a *Action) fromRoot(path string) (relative string, inside bool) {
	return strings.CutPrefix(path, a.Check.Engine.Config.Project.Root+"/")
}

func factBoolean(name string) func(*config.Node) Test {
	return Boolean(func(a *Action) Truth {
		return TruthOf(a.Facts[name] == "true").Or(uncertainty(a.Facts[name]))
	})
}

func (e *Engine) argTest(arg *config.Node) Test {
	list := e.patterns(arg, 0)
	return func(a *Action) Truth {
		answer := False
		for _, operand := range a.Line().Operands {
			answer = answer.Or(list.matchValue(a.Check, operand))
		}
		return answer
	}
}

// flagTest compiles `flag: NAME`, a list of names, or {name, value}. An unknown word is never taken for a flag.
func (e *Engine) flagTest(arg *config.Node, specs []*argv.Spec) Test {
	var values patterns
	if arg.Kind == config.Map {
		arg.Entries("name", "value", "onUnknown")
		if arg.Get("name") == nil {
			arg.Problemf("flag needs a name")
			return nil
		}
		values, arg = e.patterns(arg.Get("value"), 0), arg.Get("name")
	}
	var names []string
	for _, item := range arg.List() {
		name := strings.TrimLeft(item.Str(), "-")
		names = append(names, name)
		if e.validates(item) {
			checkFlag(item, name, specs)
		}
	}
	if len(names) == 0 {
		arg.Problemf("flag lists no name, so it can never hold")
	}
	return func(a *Action) Truth {
		answer := False
		for _, name := range names {
			for _, value := range a.flagValues(name) {
				if values == nil {
					return True
				}
				answer = answer.Or(values.matchValue(a.Check, value))
			}
		}
		return answer
	}
}

func checkFlag(n *config.Node, name string, specs []*argv.Spec) {
	if name == "" || strings.ContainsAny(name, "= ") {
		n.Problemf("%q is not a flag's name; to test a value write {name: NAME, value: PATTERN}", n.Text)
		return
	}
	if len(specs) == 0 || slices.Contains(specs, nil) || n.File() == nil {
		return
	}
	var valid []string
	for _, spec := range specs {
		valid = append(valid, spec.FlagNames()...)
	}
	if !slices.Contains(valid, name) && !slices.Contains(valid, strings.TrimPrefix(name, "no-")) {
		n.Unknown("flag", name, valid)
	}
}

// flagValues returns a value, perhaps "", for each time that a flag is in effect.
func (a *Action) flagValues(name string) []string {
	line := a.Line()
	if line.Spec.Flags != "" || a.Command == nil {
		if values := line.Values(name); values != nil || !line.Has(name) {
			return values
		}
		return []string{""}
	}
	// Without a table, -abc may be one flag or three, and the next word may be a value.
	var values []string
	for i, word := range a.Command.Args {
		if word == "--" {
			break
		}
		given, value, attached := strings.Cut(strings.TrimLeft(word, "-"), "=")
		bundled := len(name) == 1 && !strings.HasPrefix(word, "--") && strings.Contains(given, name) && shell.Known(given)
		if !strings.HasPrefix(word, "-") || given != name && !bundled {
			continue
		}
		if !attached && i+1 < len(a.Command.Args) {
			value = a.Command.Args[i+1]
		}
		values = append(values, value)
		if attached && value == "false" {
			values = nil
		}
	}
	return values
}
