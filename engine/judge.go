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

// try returns the block that a rule gives an action, or nil if the rule does not fire or is lifted.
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
	answers := strings.Join(j.answers, ", ")
	if !holds {
		c.trace(Step{a, r, false, answers})
		return nil
	}
	if excuse := c.excuse(r, a, len(j.doubts) > 0); excuse != "" {
		c.trace(Step{a, r, false, excuse})
		return nil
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
	c.trace(Step{a, r, true, cmp.Or(answers, "it matches")})
	if hint == "" && c.Layer == GitLayer && c.Getenv(SkipVar) != "" {
		hint = fmt.Sprintf("%s is set, but does not name %s.", SkipVar, r.Name)
	}
	return r.block(a, hint, j.doubts)
}

// excuse says why an exemption or a plugin lets an action pass a rule that holds for it. It returns "" if none does.
func (c *Check) excuse(r *Rule, a *Action, inDoubt bool) string {
	for _, when := range r.exemptions {
		if when.grants(a) {
			return "an exemption applies"
		}
	}
	for _, p := range c.Engine.plugins {
		if p.Waive == nil {
			continue
		}
		if why := p.Waive(a, inDoubt); why != "" {
			return why
		}
	}
	return ""
}

// block puts the rule's block of an action in words. Doubts are what could not be told.
func (r *Rule) block(a *Action, hint string, doubts []string) *Block {
	b := &Block{
		Rule: r.Name, Source: r.Source, Reason: r.reason(a, r.Reason), Subject: a.String(),
		Overridable: r.Overridable, hint: hint,
	}
	if r.records != "" {
		b.records = occurrence{event: r.records, tree: a.workTree()}
	}
	if len(doubts) > 0 {
		b.Reason += fmt.Sprintf(" (steer could not tell %s, and blocks when in doubt.)", strings.Join(slices.Compact(doubts), " or "))
	}
	if a.Command != nil {
		b.Origin = a.Command.Origin
	}
	return b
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
