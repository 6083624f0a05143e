package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/steer/steer/engine/journal"
	"github.com/steer/steer/engine/shell"
)

// Request is the circumstances of a check.
type Request struct {
	Layer   Layer
	Dir     string   // "" if it is not known
	Env     []string // NAME=VALUE
	Session string

	Params     []string // a script's $0, $1 and so on
	Zsh        bool
	Background bool // the agent itself runs the script in the background and collects its output

	Trace func(Step) // if set, is told how the verdict comes about
}

// Here returns a Request with the running process's directory, environment and session.
func Here(layer Layer) Request {
	dir, _ := os.Getwd() // a deleted directory is an unknown one
	req := Request{Layer: layer, Dir: dir, Env: os.Environ()}
	for _, name := range []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "PI_SESSION_ID", SessionVar} {
		req.Session = cmp.Or(req.Session, os.Getenv(name))
	}
	return req
}

// Getenv returns a variable of Env, or "".
func (r Request) Getenv(name string) string {
	for _, pair := range slices.Backward(r.Env) {
		if len(pair) > len(name) && pair[len(name)] == '=' && pair[:len(name)] == name {
			return pair[len(name)+1:]
		}
	}
	return ""
}

// Step is one line of an explanation: an action that was found or, with a Rule, what that rule made of it.
type Step struct {
	Action *Action
	Rule   *Rule
	Fired  bool
	Why    string
}

// Check is one run of the engine. Plugins reach it through an Action.
type Check struct {
	Request
	Engine *Engine

	verdict   *Verdict
	deferred  []*Action
	memo      map[string]any
	matchTime map[*pattern]time.Duration
	spent     map[spending]int
	proven    []string
	occurred  []occurrence // the latest of each event, in order
	lastSeq   int
	flatOf    *shell.Command
	flat      []string
}

// Memo returns compute's result, which is worked out once for each key in a check.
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

// Warn notes that something was let pass without being judged. It is shown and goes to the audit log.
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
	if c.judge(actions); v.Block == nil && req.Layer == AgentLayer {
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
	if c.judge(actions); c.verdict.Block != nil && c.Trace == nil {
		return errBlocked
	}
	for _, p := range c.Engine.plugins {
		if p.Track != nil {
			p.Track(exec)
		}
	}
	if c.lastSeq = max(c.lastSeq, cmd.Seq); !cmd.Wraps {
		c.observe(cmd, actions)
	}
	return nil
}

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

// lift notes an override or a skip, once for each family of rules and each command.
func (c *Check) lift(kind journal.Kind, r *Rule, a *Action, reason string) {
	v, subject := c.verdict, a.String()
	if slices.ContainsFunc(v.Lifted, func(l Lift) bool { return l.Rule.family == r.family && l.subject == subject }) || len(v.Lifted) > 100 {
		return
	}
	v.Lifted = append(v.Lifted, Lift{r, reason, subject})
	if kind == journal.Skip || !slices.Contains(strings.Split(c.Getenv(loggedVar), ","), r.family) {
		v.audit = append(v.audit, journal.Record{Kind: kind, Rule: r.Name, Source: r.Source, Command: subject, Reason: reason})
	}
}

// carry hands a script's overrides on to the git hooks and shells that it starts. That includes comments
// which no command here needed, since the command they are about may be a subprocess.
func (c *Check) carry(comments []string) {
	var overrides, logged []string
	for _, comment := range comments {
		if o := parseComment(comment); o.reason != "" && !slices.Contains(overrides, o.rule+": "+o.reason) {
			overrides = append(overrides, o.rule+": "+clip(o.reason, 500))
		}
	}
	for _, l := range c.verdict.Lifted {
		logged = append(logged, l.Rule.family)
	}
	extend := func(name, separator string, items []string) {
		if len(items) > 0 {
			c.Carry(name, strings.TrimPrefix(c.Getenv(name)+separator+strings.Join(items[:min(len(items), 50)], separator), separator))
		}
	}
	extend(OverrideVar, "\n", overrides)
	extend(loggedVar, ",", logged)
	extend(provenVar, ",", c.proven)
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
