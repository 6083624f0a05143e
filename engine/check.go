package engine

import (
	"errors"
	"slices"
	"time"

	"github.com/steer/steer/engine/journal"
	"github.com/steer/steer/engine/shell"
)

// Check is one run of the engine. Plugins reach it through an Action.
type Check struct {
	Request
	Engine *Engine

	verdict   *Verdict
	deferred  []*Action
	memo      map[string]any
	matchTime map[*pattern]time.Duration
	timeouts  int
	spent     map[spending]int
	proven    []string
	occurred  []occurrence // the latest of each event, in order
	lastSeq   int
	flatOf    *shell.Command
	flat      []string
}

// Memo returns compute's result, which is worked out once for each key in a check.
// All plugins share the keys, so start yours with the plugin's name, and use each with one type.
func Memo[T any](c *Check, key string, compute func() T) T {
	value, ok := c.memo[key].(T)
	if !ok {
		value = compute()
		c.memo[key] = value
	}
	return value
}

// Carry sets a variable for the script, if it is allowed, so that checks of its subprocesses can read it.
func (c *Check) Carry(name, value string) {
	if pair := name + "=" + value; !slices.Contains(c.verdict.Env, pair) {
		c.verdict.Env = append(c.verdict.Env, pair)
	}
}

// Defer has an action judged last, and only if nothing else in the script is blocked. It is for costly questions.
func (c *Check) Defer(a *Action) { c.deferred = append(c.deferred, a) }

// Warn notes that something was let pass without being judged. It is shown and goes to the audit log,
// once for each message. Rule names the rule concerned, and may be "".
func (c *Check) Warn(rule, message string) {
	if !slices.Contains(c.verdict.Warnings, message) {
		c.verdict.Warnings = append(c.verdict.Warnings, message)
		c.verdict.audit = append(c.verdict.audit, journal.Record{Kind: journal.Error, Rule: rule, Reason: message})
	}
}

// Holds evaluates a condition outside any rule. An unknown leaf holds unless it says onUnknown: allow.
func (e *Engine) Holds(when *Condition, a *Action, req Request) bool {
	a.Check = e.newCheck(req)
	return (&judgement{action: a}).holds(when.terms, true)
}

func (e *Engine) newCheck(req Request) *Check {
	c := &Check{
		Request: req, Engine: e,
		memo: map[string]any{}, matchTime: map[*pattern]time.Duration{}, spent: map[spending]int{},
	}
	c.verdict = &Verdict{check: c}
	return c
}

var errBlocked = errors.New("blocked")

// Script judges every command that a shell script would run. It runs none of them.
func (e *Engine) Script(script string, req Request) (v *Verdict) {
	c := e.newCheck(req)
	v = c.verdict
	defer c.survive()
	result, err := shell.Walk(script, shell.Options{
		Dir: req.Dir, Env: req.Env, Params: req.Params, Zsh: req.Zsh, Marker: overrideMarker, Visit: c.visit,
	})
	if limit, ok := errors.AsType[*shell.LimitError](err); ok && v.Block == nil {
		v.Block = &Block{Rule: "limit", Source: "steer", Subject: script,
			Reason: title(limit.Error()) + ", so it cannot be judged. Split it into smaller commands."}
	}
	for i := 0; i < len(c.deferred) && v.Block == nil; i++ {
		c.judge(c.deferred[i : i+1])
	}
	if v.Block != nil {
		return v
	}
	c.settle(result)
	c.carry(result.Comments)
	return v
}

// Example judges a script by one rule alone, at the agent layer whatever the rule's own layers.
// A shipped rule is tried as it was shipped: with no exemptions, and the default protected branches.
func (e *Engine) Example(r *Rule, script string, req Request) *Verdict {
	alone, rule := *e, *r
	rule.layers, alone.Rules = []Layer{AgentLayer}, []*Rule{&rule}
	if r.Shipped() {
		rule.exemptions, rule.alsoUnder, alone.protected = nil, nil, defaultProtected
	}
	return alone.Script(script, req)
}

// Judge judges actions that come from no script: those of a git hook or of an agent's file tool.
func (e *Engine) Judge(actions []*Action, req Request) (v *Verdict) {
	c := e.newCheck(req)
	v = c.verdict
	defer c.survive()
	for _, a := range actions {
		a.Check = c
	}
	c.judge(actions)
	if v.Block == nil && req.Layer == AgentLayer {
		for _, o := range c.observed(actions) {
			v.events = append(v.events, o.record(journal.Event))
		}
	}
	return v
}

// survive turns a panic into a block: what could not be judged must not run.
func (c *Check) survive() {
	if cause := recover(); cause != nil {
		c.verdict.Block = Failure(cause)
	}
}

func (c *Check) visit(cmd *shell.Command) error {
	exec := &Action{Kind: Exec, Dir: cmd.Dir, Command: cmd, Check: c}
	var actions []*Action
	if cmd.Name != "" {
		actions = append(actions, exec)
	}
	for _, p := range c.Engine.plugins {
		if p.Inspect != nil {
			actions = append(actions, p.Inspect(exec)...)
		}
	}
	// An explanation goes on past a block, to show every command.
	c.judge(actions)
	if c.verdict.Block != nil && c.Trace == nil {
		return errBlocked
	}
	for _, p := range c.Engine.plugins {
		if p.Track != nil {
			p.Track(exec)
		}
	}
	c.lastSeq = max(c.lastSeq, cmd.Seq)
	if !cmd.Wraps {
		c.observe(cmd, actions)
	}
	return nil
}
