package engine

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
)

// The most that a reason shows of one fact, and the longest reason, in bytes.
const (
	maxFact   = 2000
	maxReason = 16 << 10
)

// factNames lists what a reason may mention, for the given kinds of action.
func (e *Engine) factNames(kinds []string) []string {
	names := []string{"cwd", "command", "program", "inherited"}
	for _, kind := range e.kinds {
		if slices.Contains(kinds, kind.Name) {
			names = slices.Concat(names, kind.Facts, kind.Booleans)
		}
	}
	for _, p := range e.plugins {
		names = slices.AppendSeq(names, maps.Keys(p.Facts))
	}
	return names
}

// render fills in a template, in which each fact can be written .name or .Name.
// An unapproved file may hold one, so it can neither loop nor build text without bound.
func (e *Engine) render(out io.Writer, text string, names []string, fact func(string) string) error {
	data := map[string]string{}
	for _, name := range names {
		if strings.Contains(text, "."+name) || strings.Contains(text, "."+title(name)) {
			data[name] = fact(name)
			data[title(name)] = data[name]
		}
	}
	funcs := template.FuncMap{"quote": func(text string) string { return Quote(clip(text, maxFact)) }, "enabled": e.Enabled}
	builtins := template.FuncMap{"and": true, "or": true, "not": true, "eq": true, "ne": true}
	trees, err := parse.Parse("reason", text, "", "", funcs, builtins)
	if err != nil {
		return err
	}
	if plain := trees["reason"].Root.String(); strings.Contains(plain, "{{range ") || strings.Contains(plain, "{{template ") {
		return errors.New("a reason can use neither range nor template")
	}
	parsed, err := template.New("reason").Option("missingkey=error").Funcs(funcs).AddParseTree("reason", trees["reason"])
	if err != nil {
		return err
	}
	return parsed.Execute(out, data)
}

func (e *Engine) checkReason(r *Rule, n *config.Node) {
	if len(r.Reason) > maxReason {
		n.Problemf("the reason is over the limit of %d KB; shorten it, and name a file for the rest", maxReason>>10)
		return
	}
	if !strings.Contains(r.Reason, "{{") {
		return
	}
	names := e.factNames(r.on)
	if r.inherited == "" {
		names = slices.DeleteFunc(names, func(name string) bool { return name == "inherited" })
	}
	for _, sample := range []string{"", "x"} { // to reach both sides of an if
		err := e.render(io.Discard, r.Reason, names, func(string) string { return sample })
		if err == nil {
			continue
		}
		if _, key, ok := strings.Cut(err.Error(), `no entry for key "`); ok {
			for i, name := range names {
				names[i] = title(name)
			}
			n.Unknown("fact in the reason", strings.TrimSuffix(key, `"`), names)
		} else {
			n.Problemf(`bad template in the reason: %s; write {{"{{"}} for literal braces`, strings.TrimPrefix(err.Error(), "template: reason:"))
		}
		return
	}
}

// reason renders a rule's reason for an action. A fact that is wholly unknown is empty there.
func (r *Rule) reason(a *Action, text string) string {
	if !strings.Contains(text, "{{") {
		return strings.TrimSpace(text)
	}
	var out strings.Builder
	err := a.Check.Engine.render(&out, text, a.Check.Engine.factNames(r.on), func(name string) string {
		if name == "inherited" && text != r.inherited {
			return r.reason(a, r.inherited)
		}
		if value, _ := a.Fact(name); value != shell.Unknown {
			return clip(shell.Show(value), maxFact)
		}
		return ""
	})
	if err != nil {
		return fmt.Sprintf("%s (the reason could not be filled in: %v)", text, err)
	}
	return strings.TrimSpace(out.String())
}
