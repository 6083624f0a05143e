package engine

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/steer/steer/engine/journal"
)

// Variables that people and agents set.
const (
	OverrideVar = "STEER_OVERRIDE" // "RULE: REASON", one to a line
	SkipVar     = "STEER_SKIP"     // names of rules and jobs, or "all"; heeded at the git layer only
	SessionVar  = "STEER_SESSION"  // what `in: session` means
)

// Variables by which one check tells later checks of the same command what it has settled.
const (
	loggedVar = "STEER_LOGGED" // overrides that are in the audit log already
	provenVar = "STEER_PROVEN" // events that the script causes before it needs them
)

const overrideMarker = "steering-override"

// override lifts one rule, and the rules of its family.
type override struct{ rule, reason string }

// parseOverride reads "RULE: REASON" or "RULE — REASON", with any dash. The reason is "" if none was given.
func parseOverride(text string) override {
	separator := func(r rune) bool {
		return unicode.IsSpace(r) || r == ':' || r == '−' || r != '-' && unicode.Is(unicode.Pd, r)
	}
	text = strings.TrimLeftFunc(text, separator)
	end := strings.IndexFunc(text, separator)
	if end < 0 {
		end = len(text)
	}
	rule, _, _ := strings.Cut(text[:end], "@")
	reason := strings.TrimSpace(strings.TrimLeftFunc(text[end:], func(r rune) bool { return r == '-' || separator(r) }))
	if reason == reasonPlaceholder || !strings.ContainsFunc(reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		reason = ""
	}
	return override{rule, reason}
}

func parseComment(comment string) override {
	_, text, _ := strings.Cut(comment, overrideMarker)
	return parseOverride(text)
}

// covers reports whether a name, as given in an override or in STEER_SKIP, stands for the rule.
func (e *Engine) covers(name string, r *Rule) bool {
	return strings.EqualFold(name, r.Name) || strings.EqualFold(name, r.family) ||
		slices.ContainsFunc(e.Rules, func(other *Rule) bool { return other.family == r.family && strings.EqualFold(other.Name, name) })
}

// overrideFor finds the override that applies to an action. A comment is spent on the first line of
// the script that needs it. The hint says why an override that was offered does not count.
func (c *Check) overrideFor(r *Rule, a *Action) (reason, hint string) {
	consider := func(o override, spent bool) bool {
		switch {
		case o.rule == "":
		case !c.Engine.covers(o.rule, r):
			if hint == "" && !slices.ContainsFunc(c.Engine.Rules, func(other *Rule) bool { return c.Engine.covers(o.rule, other) }) {
				hint = fmt.Sprintf("The override names %q, which is no rule in force.", clip(o.rule, 80))
			}
		case !r.Overridable:
			hint = "This rule cannot be overridden."
		case o.reason == "":
			hint = "The override was ignored because it gives no reason."
		case spent:
			hint = "An override comment covers one command, and an earlier line has used this one."
		default:
			reason, hint = o.reason, ""
		}
		return reason != ""
	}
	variable := c.Getenv(OverrideVar)
	if cmd := a.Command; cmd != nil {
		variable = cmd.Getenv(OverrideVar)
		for i, comment := range cmd.Comments {
			key := spending{i, comment}
			line, used := c.spent[key]
			if consider(parseComment(comment), used && line != cmd.Line) {
				c.spent[key] = cmd.Line
				return reason, ""
			}
		}
	}
	for line := range strings.Lines(variable) {
		if consider(parseOverride(line), false) {
			break
		}
	}
	return reason, hint
}

type spending struct {
	index   int
	comment string
}

// Skips reports whether a value of STEER_SKIP lists a name, or is "all".
func Skips(list, name string) bool {
	return slices.ContainsFunc(skipNames(list), func(item string) bool { return strings.EqualFold(item, name) || strings.EqualFold(item, "all") })
}

func skipNames(list string) []string {
	names := strings.Split(list, ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return names
}

func (c *Check) skipped(r *Rule) bool {
	list := c.Getenv(SkipVar)
	return c.Layer == GitLayer && list != "" &&
		(Skips(list, r.Name) || slices.ContainsFunc(skipNames(list), func(name string) bool { return c.Engine.covers(name, r) }))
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
