package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dlclark/regexp2"

	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/config"
)

// selector is the part of a rule or an observer that says which actions it is about.
type selector struct {
	on       []string
	layers   []Layer
	commands [][]string // program, then subcommands; any may match
	field    string     // the fact that the three patterns read

	pattern, requires, unless patterns
	when                      *Condition
}

func (e *Engine) selector(n *config.Node, get func(string) *config.Node) selector {
	s := selector{
		pattern:  e.patterns(get("pattern"), regexp2.Singleline),
		requires: e.patterns(get("requires"), regexp2.Singleline),
		unless:   e.patterns(get("unless"), regexp2.Singleline),
		on:       e.selectKinds(get("on"), get("tool")),
		field:    cmp.Or(get("field").OneOf("field", "command", "path", "content"), "command"),
	}
	if get("pattern") == nil && get("command") == nil && get("on") == nil {
		n.Problemf("it selects nothing, so it can never fire; give it a pattern, a command or on")
	}
	files := len(s.on) > 0 && !slices.ContainsFunc(s.on, func(kind string) bool { return kind != Write && kind != Edit })
	if files && get("field") == nil {
		s.field = "path"
	} else if len(s.on) > 0 && get("field") != nil && files != (s.field != "command") {
		get("field").Problemf("it can never fire: the field command goes with bash, and path and content with write and edit")
	}

	var specs []*argv.Spec
	for _, item := range get("command").List() {
		words, spec := e.selectCommand(item)
		s.commands, specs = append(s.commands, words), append(specs, spec)
	}
	s.when = e.condition(get("when"), setting{kinds: s.on, specs: specs})
	s.selectLayers(e, n, get("layers"))
	if own := n.Get("pattern"); own != nil && s.field == "command" && e.validates(own) {
		e.checkCommandPattern(own, &s)
	}
	return s
}

func (e *Engine) selectKinds(on, tool *config.Node) []string {
	if on == nil {
		if tool == nil {
			return []string{Exec}
		}
		var kinds []string
		for _, item := range tool.List() {
			kinds = append(kinds, strings.Replace(item.OneOf("tool", "bash", Write, Edit), "bash", Exec, 1))
		}
		return kinds
	}
	if tool != nil && tool.OneOf("tool", "bash", Write, Edit) != "bash" {
		tool.Problemf("give either on or tool, not both")
	}
	var kinds []string
	for _, item := range on.List() {
		glob, before := strings.ToLower(item.Str()), len(kinds)
		for _, kind := range e.kinds {
			if matched, _ := path.Match(glob, kind.Name); matched {
				kinds = append(kinds, kind.Name)
			}
		}
		if len(kinds) == before {
			var names []string
			for _, kind := range e.kinds {
				names = append(names, kind.Name)
			}
			item.Unknown("action", item.Text, names)
		}
	}
	if len(on.List()) == 0 {
		on.Problemf("on lists no action, so it can never fire")
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// selectCommand returns a command's words under their main names, and its table if steer has all of its flags.
func (e *Engine) selectCommand(n *config.Node) ([]string, *argv.Spec) {
	words := strings.Fields(n.Str())
	if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") }) {
		n.Problemf("command takes a program and its subcommands, such as `git push`; test flags with `when: {flag: NAME}`")
		return []string{""}, nil
	}
	words[0] = path.Base(words[0])
	spec := e.program(words[0])
	for i := 1; i < len(words) && spec != nil; i++ {
		parent := spec
		if spec = spec.Find(words[i]); spec != nil {
			words[i] = spec.MainName()
		} else if e.thorough {
			e.checkSubcommand(n, parent, words[i])
		}
	}
	if spec == nil || len(spec.Subs) > 0 || len(words) == 1 || spec.Flags == "" {
		return words, nil
	}
	return words, spec
}

func (s *selector) selectLayers(e *Engine, n, layers *config.Node) {
	hooked := slices.ContainsFunc(e.kinds, func(kind Kind) bool { return kind.Hooks != nil && slices.Contains(s.on, kind.Name) })
	atGit := hooked && s.pattern == nil && s.requires == nil && s.commands == nil && !s.when.needsCommand
	if layers == nil {
		s.layers = []Layer{AgentLayer}
		if atGit {
			s.layers = append(s.layers, GitLayer)
		}
		return
	}
	for _, item := range layers.List() {
		layer := Layer(item.OneOf("layer", string(AgentLayer), string(GitLayer)))
		if layer != GitLayer || atGit {
			s.layers = append(s.layers, layer)
		} else if layers == n.Get("layers") {
			item.Problemf("it can never fire at the git layer, where there is no command to read; " +
				"select with `on` (git.commit, git.message or git.push) and without pattern, requires, command, flag or arg")
		}
	}
	if len(layers.List()) == 0 {
		layers.Problemf("layers is empty, so it can never fire")
	}
}

func (s *selector) listens(layer Layer, kind string) bool {
	return slices.Contains(s.on, kind) && slices.Contains(s.layers, layer)
}

// selects applies everything but `unless` and `when`. It is Unknown if a pattern ran out of time.
func (s *selector) selects(a *Action) Truth {
	if !s.listens(a.Check.Layer, a.Kind) || s.commands != nil && !slices.ContainsFunc(s.commands, a.runs) {
		return False
	}
	if s.pattern == nil {
		return True
	}
	return s.pattern.match(a.Check, s.texts(a)...)
}

// narrows applies `requires` and `unless`, and names the one that rules the action out.
func (s *selector) narrows(a *Action) (answer Truth, key string) {
	answer = True
	if s.requires != nil {
		if answer = s.requires.match(a.Check, s.texts(a)...); answer == False {
			return False, "requires does not match"
		}
	}
	if s.unless != nil {
		if excepted := s.unless.match(a.Check, s.texts(a)...); excepted != False {
			return excepted.Not(), "unless matches"
		}
	}
	return answer, ""
}

// texts returns what the patterns read. A path is tried both in full and from the project's root.
func (s *selector) texts(a *Action) []string {
	if s.field == "command" {
		return a.Check.flattened(a.Command)
	}
	text := a.Facts[s.field]
	if relative, inside := a.fromRoot(text); inside && s.field == "path" {
		return []string{text, relative}
	}
	return []string{text}
}

// runs reports whether the action's command is the program and subcommands in words. Asking for help is not running.
func (a *Action) runs(words []string) bool {
	if a.Program() != words[0] || a.Line().Has("help") {
		return false
	}
	line, want := a.Line(), words[1:]
	known := min(len(line.Sub), len(want))
	if !slices.Equal(line.Sub[:known], want[:known]) {
		return false
	}
	want = want[known:]
	if line.Spec.Name != "" {
		return len(line.Operands) >= len(want) && slices.Equal(line.Operands[:len(want)], want)
	}
	// Without a table, a word that follows a flag may be that flag's value.
	for i, word := range a.Command.Args[1:] {
		previous := a.Command.Args[i]
		switch {
		case len(want) == 0:
		case word == want[0]:
			want = want[1:]
		case strings.Contains(word, "="), strings.HasPrefix(word, "+"): // make ENV=prod, cargo +nightly
		case !strings.HasPrefix(word, "-") && (!strings.HasPrefix(previous, "-") || strings.Contains(previous, "=")):
			return false
		}
	}
	return len(want) == 0
}
