package engine

import (
	"slices"
	"strconv"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/journal"
	"github.com/steer/steer/engine/shell"
)

// observer records an event when an action that it selects has succeeded.
type observer struct {
	selector
	event string
}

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
		valid := file.Clean(func() {
			n.Entries(append([]string{"event", "name"}, selectorKeys...)...)
			if n.Kind == config.Map {
				checkName(n, "event", "an observer")
				o.selector = e.selector(n, n.Get)
			}
		})
		if valid && o.when != nil {
			observers = append(observers, o)
		}
	}
	return observers
}

// occurrence is an event that follows if a command, or a file tool, succeeds.
type occurrence struct {
	event, tree string
	seq         int
}

// fact is the key under which a script remembers the Seq of the command that last caused the event.
func (o occurrence) fact() string { return "event:" + o.event + ":" + o.tree }

// sees reports whether an action is sure to be one that the observer selects.
func (o *observer) sees(a *Action) bool {
	if o.selects(a) != True {
		return false
	}
	narrowed, _ := o.narrows(a)
	return narrowed == True && o.when.grants(a)
}

// observed returns the events that follow if the actions succeed.
func (c *Check) observed(actions []*Action) []occurrence {
	var events []occurrence
	for _, o := range c.Engine.observers {
		if i := slices.IndexFunc(actions, o.sees); i >= 0 {
			events = append(events, occurrence{event: o.event, tree: actions[i].workTree()})
		}
	}
	return events
}

// observe notes the events of one command of a script.
func (c *Check) observe(cmd *shell.Command, actions []*Action) {
	for _, o := range c.observed(actions) {
		cmd.Set(o.fact(), strconv.Itoa(cmd.Seq))
		cmd.Expect(shell.Either)
		c.occurred = slices.DeleteFunc(c.occurred, func(old occurrence) bool { return old == occurrence{o.event, o.tree, old.seq} })
		o.seq = cmd.Seq
		c.occurred = append(c.occurred, o)
	}
}

// settle sorts a script's events into those that its success proves, and those that it may cause whatever
// its status. The second sort are attempts, which count only to invalidate another event.
func (c *Check) settle(result shell.Result) {
	v := c.verdict
	for _, o := range c.occurred {
		seq, err := strconv.Atoi(result.Fact(o.fact()))
		proven, invalidates := err == nil, slices.Contains(c.Engine.invalidators, o.event)
		// Only of the last command does a failed script prove that it failed.
		if invalidates && (!proven || seq != c.lastSeq) {
			v.attempts = append(v.attempts, o.record(journal.Attempt))
		}
		if proven {
			v.events = append(v.events, o.record(journal.Event))
		} else if invalidates && len(v.events) > 0 {
			v.events = append(v.events, o.record(journal.Attempt))
		}
	}
}

func (o occurrence) record(kind journal.Kind) journal.Record {
	return journal.Record{Kind: kind, Event: o.event, Repo: o.tree}
}
