package carry

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/journal"
)

const noteVersion = 1

// noteLife bounds a note whose command was never reported as finished, as when the user refused it.
const noteLife = time.Hour

// Note is what a hook leaves for later checks of one tool call.
type Note struct {
	Version int              `json:"v"`
	Call    string           `json:"call,omitempty"`    // the Digest of the call that it is for
	Command string           `json:"command,omitempty"` // the Digest of the command, which may hold secrets
	Env     []string         `json:"env,omitempty"`
	Events  []journal.Record `json:"events,omitempty"` // to record if the call succeeds
}

// Slot is where one Note is kept.
type Slot string

// Running is the slot for the variables of the command that a session is running now.
func Running(session string) Slot { return Slot("running-" + Digest(session)) }

// RunningCall is Running for a command that knows its own call, and so cannot be taken for one that runs beside it.
func RunningCall(session, id string) Slot { return Running(session + "\x00" + id) }

// Pending is the slot for the events of a call.
func Pending(call string) Slot { return Slot("pending-" + call) }

// Digest stands for a text.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

func notesDir() (string, error) {
	dir, err := config.StateDir()
	return filepath.Join(dir, "calls"), err
}

// Put replaces the slot's note.
func (s Slot) Put(note Note) error {
	note.Version = noteVersion
	data, err := json.Marshal(note)
	if err != nil {
		return err
	}
	dir, err := notesDir()
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		err = renameio.WriteFile(filepath.Join(dir, string(s)), data, 0o600, renameio.WithTempDir(dir))
	}
	if err != nil {
		return fmt.Errorf("cannot pass the verdict on to later checks: %w", err)
	}
	return nil
}

// Get returns the slot's note. One that is missing, old or unreadable is empty, which grants nothing.
func (s Slot) Get() Note {
	dir, err := notesDir()
	path := filepath.Join(dir, string(s))
	if err != nil || !fresh(path) {
		return Note{}
	}
	var note Note
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &note) != nil || note.Version != noteVersion {
		return Note{}
	}
	return note
}

// Clear empties the slot.
func (s Slot) Clear() {
	if dir, err := notesDir(); err == nil {
		_ = os.Remove(filepath.Join(dir, string(s))) // it is usually empty already
	}
}

// Sweep removes the notes that are too old to count.
func Sweep() {
	dir, err := notesDir()
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(dir) // no directory, no notes
	for _, entry := range entries {
		if !fresh(filepath.Join(dir, entry.Name())) {
			Slot(entry.Name()).Clear()
		}
	}
}

func fresh(path string) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) < noteLife
}

// Current returns the note for the command that this process is part of, if its agent names the session.
func Current() Note {
	for _, name := range []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CLAUDE_CODE_SESSION_ID"} {
		session := os.Getenv(name)
		if session == "" {
			continue
		}
		slot := Running(session)
		if id := os.Getenv("CODEX_TOOL_CALL_ID"); id != "" && name != "CLAUDE_CODE_SESSION_ID" {
			slot = RunningCall(session, id)
		}
		if note := slot.Get(); note.Env != nil {
			return note
		}
	}
	return Note{}
}
