package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/steer/steer/engine/journal"
	"github.com/steer/steer/engine/shell"
)

// judge tries the rules in order on the actions of one command or one hook. The first that is not lifted wins.
func (c *Check) judge(actions []*Action) {
	for _, a := range actions {
		c.trace(Step{Action: a})
	}
	for _, r := range c.Engine.Rules {
		for _, a := range actions {
			block := c.try(r, a)
			if block == nil && r.alsoUnder != nil {
				block = c.retry(r, a)
			}
			if block != nil {
				c.verdict.Block = cmp.Or(c.verdict.Block, block)
				return
			}
		}
	}
}

// retry tries a rule under the protected branches that it was written for.
func (c *Check) retry(r *Rule, a *Action) *Block {
	protected, trace := c.Engine.protected, c.Trace
	defer func() { c.Engine.protected, c.Trace = protected, trace }()
	c.Engine.protected, c.Trace = r.alsoUnder, nil
	return c.try(r, a)
}

func (c *Check) try(r *Rule, a *Action) *Block {
	selected := r.selects(a)
	if selected == False {
		return nil
	}
	narrowed, why := r.narrows(a)
	if narrowed == False {
		c.trace(Step{a, r, false, why})
		return nil
	}
	j := judgement{action: a}
	if selected == Unknown || narrowed == Unknown {
		j.doubts = []string{"whether the rule's pattern matches (it ran over the limit on matching time)"}
	}
	holds := j.holds(r.when.terms, true)
	if why = strings.Join(j.answers, ", "); !holds {
		c.trace(Step{a, r, false, why})
		return nil
	}
	if slices.ContainsFunc(r.exemptions, func(when *Condition) bool {
		return (&judgement{action: a, granted: true}).holds(when.terms, false)
	}) {
		c.trace(Step{a, r, false, "an exemption applies"})
		return nil
	}
	for _, p := range c.Engine.plugins {
		if p.Waive == nil {
			continue
		}
		if why := p.Waive(a, len(j.doubts) > 0); why != "" {
			c.trace(Step{a, r, false, why})
			return nil
		}
	}
	if c.skipped(r) {
		c.lift(journal.Skip, r, a, "")
		return nil
	}
	reason, hint := c.overrideFor(r, a)
	if reason != "" {
		c.lift(journal.Override, r, a, reason)
		c.trace(Step{a, r, false, "overridden: " + reason})
		return nil
	}
	c.trace(Step{a, r, true, cmp.Or(why, "it matches")})
	if hint == "" && c.Layer == GitLayer && c.Getenv(SkipVar) != "" {
		hint = fmt.Sprintf("%s is set, but does not name %s.", SkipVar, r.Name)
	}

	block := &Block{Rule: r.Name, Source: r.Source, Reason: r.reason(a, r.Reason), Subject: a.String(),
		Overridable: r.Overridable, hint: hint, records: occurrence{event: r.records}}
	if r.records != "" {
		block.records.tree = a.workTree()
	}
	if len(j.doubts) > 0 {
		block.Reason += fmt.Sprintf(" (steer could not tell %s, and blocks when in doubt.)", strings.Join(slices.Compact(j.doubts), " or "))
	}
	if a.Command != nil {
		block.Origin = a.Command.Origin
	}
	return block
}

func (c *Check) trace(step Step) {
	if c.Trace != nil {
		c.Trace(step)
	}
}

// flattened returns a command's text for patterns, or nothing if there is no command.
func (c *Check) flattened(cmd *shell.Command) []string {
	if cmd == nil {
		return nil
	}
	if c.flatOf != cmd {
		c.flatOf, c.flat = cmd, []string{cmd.String()}
	}
	return c.flat
}
