package engine

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/journal"
	"github.com/steer/steer/engine/shell"
)

// observer records an event when an action that it selects has succeeded.
type observer struct {
	selector
	event string
}

// eventFact, plus an event's name, holds the Seq of the command that last caused it in this script.
const eventFact = "event:"

// sessionlessLife is how long an event counts when nothing says which session it belongs to.
const sessionlessLife = 12 * time.Hour

func (e *Engine) findEvents(l layers) {
	for list, key := range map[string]string{"observers": "event", "rules": "records"} {
		for _, n := range l.tightening(list) {
			if event := n.Get(key); event != nil {
				e.events = append(e.events, event.Str())
			}
		}
	}
	for _, p := range e.plugins {
		for _, n := range p.Rules.List() {
			if event := n.Get("records"); event != nil {
				e.events = append(e.events, event.Str())
			}
		}
	}
}

func (e *Engine) fileObservers(file *config.File) []*observer {
	var observers []*observer
	for _, n := range file.Get("observers").List() {
		o := &observer{event: n.Get("event").Str()}
		if file.Clean(func() {
			if n.Entries(append([]string{"event", "name"}, selectorKeys...)...); n.Kind == config.Map {
				checkName(n, "event", "an observer")
				o.selector = e.selector(n, n.Get)
			}
		}) && o.when != nil {
			observers = append(observers, o)
		}
	}
	return observers
}

// observed returns the events that follow if the actions succeed.
func (c *Check) observed(actions []*Action) []string {
	var events []string
	for _, o := range c.Engine.observers {
		if slices.ContainsFunc(actions, func(a *Action) bool {
			if o.selects(a) != True {
				return false
			}
			narrowed, _ := o.narrows(a)
			return narrowed == True && (&judgement{action: a, granted: true}).holds(o.when.terms, false)
		}) {
			events = append(events, o.event)
		}
	}
	return events
}

func (e *Engine) missingTest(c *Condition, arg *config.Node) Test {
	eventNode := arg
	if arg.Kind == config.Map {
		arg.Entries("event", "in", "since", "onUnknown")
		if eventNode = arg.Get("event"); eventNode == nil {
			arg.Problemf("missing needs an event")
		}
	}
	event, since := eventNode.OneOf("event", e.events...), arg.Get("since").OneOf("event", e.events...)
	scope := cmp.Or(arg.Get("in").OneOf("scope", "tool_call", "agent_loop", "session"), "session")
	if since != "" && since == event {
		arg.Get("since").Problemf("an event cannot invalidate itself")
	}
	c.events = append(c.events, event, since)

	return func(a *Action) Truth {
		happened, err := a.Check.lastTime(a, event, scope, false)
		if err != nil {
			return Unknown
		}
		invalidated := 0
		if since != "" {
			if invalidated, err = a.Check.lastTime(a, since, scope, true); err != nil {
				return Unknown
			}
		}
		if happened > invalidated && happened >= inScript && !slices.Contains(a.Check.proven, event) {
			a.Check.proven = append(a.Check.proven, event)
		}
		return TruthOf(happened <= invalidated)
	}
}

// inScript is later than anything in the journal.
const inScript = math.MaxInt32 / 2

// lastTime places an event's latest occurrence on a scale where 0 is never and later is larger.
// An event that the script may or may not have caused counts only if possibly is set.
func (c *Check) lastTime(a *Action, event, scope string, possibly bool) (int, error) {
	if a.Command != nil {
		fact := a.Command.Fact(eventFact + event)
		if seq, err := strconv.Atoi(fact); err == nil {
			return inScript + seq, nil
		}
		if possibly && fact == shell.Unknown {
			return math.MaxInt32, nil
		}
	}
	if slices.Contains(strings.Split(c.Getenv(provenVar), ","), event) {
		return inScript, nil
	}
	if scope == "tool_call" {
		return 0, nil
	}
	type history struct {
		records []journal.Record
		err     error
	}
	past := Memo(c, "events", func() history {
		records, err := journal.Events.Session(c.Session)
		return history{records, err}
	})
	for i, r := range slices.Backward(past.records) {
		if r.Kind == journal.Prompt && scope == "agent_loop" || c.Session == "" && time.Since(r.Time) > sessionlessLife {
			break
		}
		if r.Event == event && r.Repo == c.Engine.Config.Project.Root {
			return i + 1, nil
		}
	}
	return 0, past.err
}
