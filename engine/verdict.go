package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/steer/steer/engine/journal"
)

// Verdict is the result of a check.
type Verdict struct {
	Block    *Block   // nil if everything is allowed
	Lifted   []Lift   // the rules that fired but were overridden or skipped
	Warnings []string // what was let pass without being judged

	// Env is what to add to an allowed script's environment, as NAME=VALUE, so that the git layer agrees with this one.
	Env []string

	check    *Check
	audit    []journal.Record
	attempts []journal.Record // events that may happen whatever the outcome
	events   []journal.Record // that have happened once the script exits 0, or the file tool succeeds
}

// Block says why something must not happen.
type Block struct {
	Rule, Source string
	Reason       string
	Subject      string // the command or action
	Origin       string // the file or inline code that the command was found in, if not the script itself
	Overridable  bool

	hint    string
	records occurrence
}

// Lift is a rule that fired without blocking.
type Lift struct {
	Rule   *Rule
	Reason string // "" for a skip

	subject string
}

// Failure returns the block for a fault inside steer, such as a recovered panic.
func Failure(cause any) *Block {
	return &Block{Rule: "internal-error", Source: "steer",
		Reason: fmt.Sprintf("steer failed before it could decide (%v). Try a simpler form of the command, and report the fault.", cause)}
}

const reasonPlaceholder = "<reason>"

// Message returns the block in words for an agent or a person, ending in a newline.
// What says what happened, such as "The command was blocked and not run".
func (b *Block) Message(layer Layer, what string) string {
	lines := []string{fmt.Sprintf("[steering:%s@%s] %s", b.Rule, b.Source, b.Reason)}
	if subject := clip(strings.Join(strings.Fields(clip(b.Subject, 400)), " "), 200); layer == AgentLayer && subject != "" {
		what += ": " + subject
		if b.Origin != "" {
			what += " (in " + b.Origin + ")"
		}
	} else {
		what += "."
	}
	lines = append(lines, what)
	if b.hint != "" {
		lines = append(lines, b.hint)
	}
	switch {
	case !b.Overridable:
	case layer == GitLayer:
		lines = append(lines, fmt.Sprintf("If it is really meant, repeat the command with %s='%s: %s' in front. That is logged.", OverrideVar, b.Rule, reasonPlaceholder))
	default:
		lines = append(lines, fmt.Sprintf("If the user really wants this, repeat the command with this comment, which is logged: # %s: %s — %s", overrideMarker, b.Rule, reasonPlaceholder))
	}
	return Printable(strings.Join(lines, "\n")) + "\n"
}

// Message returns a blocked verdict in words, with a line on the config if that is not what it seems.
// Block must not be nil. What is as for Block.Message.
func (v *Verdict) Message(what string) string {
	text := v.Block.Message(v.check.Layer, what)
	if e := v.check.Engine; e.Notice() != "" && e.Config.Pending.Problems() == nil {
		text += e.Notice() + "\n"
	}
	return text
}

// Complaints returns the warnings about the config and about this check, one to a line, or "".
func (v *Verdict) Complaints() string {
	text := v.check.Engine.complaints()
	for _, warning := range v.Warnings {
		text += "steer: warning: " + Printable(warning) + "\n"
	}
	return text
}

// Record writes the verdict to the journal: the block and the event its rule records, or else each
// override, skip, warning and attempt. Via names the caller. A plain allow writes nothing.
func (v *Verdict) Record(via string) error {
	b := v.Block
	if b == nil {
		return errors.Join(journal.Audit.Append(v.stamp(via, v.audit...)...), journal.Events.Append(v.stamp(via, v.attempts...)...))
	}
	err := journal.Audit.Append(v.stamp(via, journal.Record{Kind: journal.Block, Rule: b.Rule, Source: b.Source, Command: b.Subject, Reason: b.Reason})...)
	if b.records.event != "" {
		err = errors.Join(err, journal.Events.Append(v.stamp(via, b.records.record(journal.Event))...))
	}
	return err
}

// Expected returns the records for journal.Events once the script has really exited 0, or the file tool has
// succeeded. If there are none, nobody need wait for the outcome.
func (v *Verdict) Expected(via string) []journal.Record { return v.stamp(via, v.events...) }

func (v *Verdict) stamp(via string, records ...journal.Record) []journal.Record {
	for i := range records {
		r := &records[i]
		r.Layer, r.Via, r.Session = string(v.check.Layer), via, v.check.Session
		r.Repo = cmp.Or(r.Repo, v.check.Engine.Config.Project.Root)
	}
	return records
}
