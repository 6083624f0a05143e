package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/config"
)

// Condition is a compiled `when`. The zero value always holds.
type Condition struct {
	terms []term

	events       []string // that `missing` reads
	runsCode     bool
	needsCommand bool // it cannot hold without flags or operands to read
}

// term is a leaf, a `not` or an `any`.
type term struct {
	name, subject string
	test          Test
	lenient, slow bool     // lenient is onUnknown: allow
	groups        [][]term // of which one must hold, or for `not` none
}

// setting is what is known, when a condition is compiled, of the actions it will judge.
type setting struct {
	kinds  []string     // none means any
	specs  []*argv.Spec // one for each `command`; nil where its flags are not all known
	nested bool
}

// Condition compiles a `when` that belongs to no rule, recording problems on the node. A nil node always holds.
func (e *Engine) Condition(when *config.Node) *Condition { return e.condition(when, setting{}) }

func (e *Engine) condition(when *config.Node, ctx setting) *Condition {
	c := &Condition{}
	c.terms = e.terms(c, when, ctx)
	return c
}

func (e *Engine) terms(c *Condition, when *config.Node, ctx setting) []term {
	var terms []term
	for _, n := range when.Entries() {
		t := term{name: strings.ToLower(n.Key)}
		if t.name != "not" && t.name != "any" {
			terms = append(terms, e.leaf(c, n, ctx))
			continue
		}
		inner := ctx
		inner.nested = true
		for _, item := range n.List() {
			group := e.terms(c, item, inner)
			t.groups, t.slow = append(t.groups, group), t.slow || slices.ContainsFunc(group, func(t term) bool { return t.slow })
		}
		if len(n.Items) == 0 && n.Kind != config.Scalar {
			n.Problemf("%s is empty; give it a predicate or remove it", t.name)
		}
		terms = append(terms, t)
	}
	slices.SortStableFunc(terms, func(a, b term) int { return int(TruthOf(a.slow)) - int(TruthOf(b.slow)) })
	return terms
}

func (e *Engine) leaf(c *Condition, n *config.Node, ctx setting) term {
	name, p := e.predicate(c, n.Key, ctx)
	if strings.EqualFold(n.Key, "onUnknown") {
		n.Problemf("onUnknown belongs inside one leaf, as in `branch: {pattern: ^fix/, onUnknown: allow}`")
		return term{}
	}
	if p.Compile == nil {
		n.Unknown("predicate", n.Name(), e.predicateNames())
		return term{}
	}
	if n.Kind == config.Null {
		n.Problemf("%s has no value", name)
		return term{}
	}
	if len(p.Kinds) > 0 && len(ctx.kinds) > 0 && !slices.ContainsFunc(p.Kinds, func(kind string) bool { return slices.Contains(ctx.kinds, kind) }) {
		n.Problemf("%s says nothing about %s, so the rule can never fire; it goes with `on:` %s", name,
			strings.Join(ctx.kinds, " or "), strings.Join(p.Kinds, " or "))
	}
	c.runsCode = c.runsCode || p.RunsCode
	t := term{name: name, subject: cmp.Or(p.Subject, "whether "+name+" holds"), slow: p.Slow}
	if policy := n.Get("onUnknown"); policy != nil {
		t.lenient = policy.OneOf("onUnknown value", "block", "allow") == "allow"
		rest := *n
		rest.Items = slices.DeleteFunc(slices.Clone(n.Items), func(item *config.Node) bool { return item == policy })
		n = &rest
	}
	if len(n.Items) == 1 {
		n = cmp.Or(n.Get("pattern"), n.Get("value"), n)
	}
	t.test = p.Compile(n)
	if p.Lint != nil && e.validates(n) && n.Kind != config.Map {
		for _, item := range n.List() {
			p.Lint(item)
		}
	}
	return t
}

// predicate finds a leaf by its name in any letter case: the engine's own, then a plugin's, then a fact.
func (e *Engine) predicate(c *Condition, key string, ctx setting) (string, Predicate) {
	switch key = strings.ToLower(key); key {
	case "cwd":
		return key, Predicate{Compile: e.factPattern(key), Subject: "the directory"}
	case "flag", "arg":
		c.needsCommand = c.needsCommand || !ctx.nested
		if key == "flag" {
			return key, Predicate{Compile: func(n *config.Node) Test { return e.flagTest(n, ctx.specs) }, Subject: "a flag's value"}
		}
		return key, Predicate{Compile: e.argTest, Subject: "an argument"}
	case "condition":
		return key, Predicate{Compile: snippetTest, Subject: "the answer of the rule's condition", Slow: true, RunsCode: true}
	case "missing":
		return key, Predicate{Compile: func(n *config.Node) Test { return e.missingTest(c, n) }, Subject: "which events have happened", Slow: true}
	}
	for _, p := range e.plugins {
		for name, predicate := range p.Predicates {
			if strings.EqualFold(name, key) {
				if predicate.Fact != "" {
					predicate.Compile = e.factPattern(predicate.Fact)
				}
				return name, predicate
			}
		}
		for name := range p.Facts {
			if strings.EqualFold(name, key) {
				return name, Predicate{Compile: e.factPattern(name), Subject: "the " + name, Slow: true}
			}
		}
	}
	var found Predicate
	for _, kind := range e.kinds {
		named := func(fact string) bool { return strings.EqualFold(fact, key) }
		if i := slices.IndexFunc(kind.Facts, named); i >= 0 {
			key = kind.Facts[i]
			found.Compile = e.factPattern(key)
		} else if i := slices.IndexFunc(kind.Booleans, named); i >= 0 {
			key = kind.Booleans[i]
			found.Compile = factBoolean(key)
		} else {
			continue
		}
		found.Subject, found.Kinds = "the "+key, append(found.Kinds, kind.Name)
	}
	return key, found
}

func (e *Engine) predicateNames() []string {
	names := []string{"not", "any", "cwd", "flag", "arg", "condition", "missing"}
	for _, p := range e.plugins {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(p.Predicates)), maps.Keys(p.Facts))
	}
	for _, kind := range e.kinds {
		names = slices.Concat(names, kind.Facts, kind.Booleans)
	}
	return names
}

// grants reports whether the condition is sure to hold, as that of an exemption or an observer must be.
func (c *Condition) grants(a *Action) bool {
	return (&judgement{action: a, granted: true}).holds(c.terms, false)
}

// judgement is one evaluation of a condition.
type judgement struct {
	action  *Action
	granted bool     // the condition is an exemption, which nothing unknown may help to hold
	doubts  []string // what could not be told
	answers []string // each leaf asked and its answer, if tracing
}

// holds evaluates terms. Where a leaf is unknown, wanted is the value that leads towards a block.
func (j *judgement) holds(terms []term, wanted bool) bool {
	for _, t := range terms {
		var ok bool
		switch t.name {
		case "not":
			ok = !slices.ContainsFunc(t.groups, func(group []term) bool { return j.holds(group, !wanted) })
		case "any":
			ok = slices.ContainsFunc(t.groups, func(group []term) bool { return j.holds(group, wanted) })
		default:
			ok = j.ask(t, wanted)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (j *judgement) ask(t term, wanted bool) bool {
	answer := t.test(j.action)
	if j.action.Check.Trace != nil {
		j.answers = append(j.answers, t.name+": "+answer.String())
	}
	switch {
	case answer != Unknown:
		return answer == True
	case t.lenient && !j.granted:
		return !wanted
	}
	j.doubts = append(j.doubts, t.subject)
	return wanted
}
