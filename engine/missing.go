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

// sessionlessLife is how long an event counts when nothing says which session it belongs to.
const sessionlessLife = 12 * time.Hour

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
	c.events, e.invalidators = append(c.events, event, since), append(e.invalidators, since)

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
// An event that may or may not have happened counts only if possibly is set.
func (c *Check) lastTime(a *Action, event, scope string, possibly bool) (int, error) {
	tree := a.workTree()
	if a.Command != nil {
		fact := a.Command.Fact(occurrence{event: event, tree: tree}.fact())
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
		if r.Event == event && r.Repo == tree && (possibly || r.Kind == journal.Event) {
			return i + 1, nil
		}
	}
	return 0, past.err
}
