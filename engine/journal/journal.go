// Package journal keeps steer's two logs: the audit log that people read, and the events that rules read.
//
// Each is a file of JSON lines under the user's state directory, private to the user and bounded in size.
// Any number of processes may append at once.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/steer/steer/engine/config"
)

// version is the format of a Record. Readers ignore fields they do not know.
const version = 1

// maxSize is the size at which a log is set aside. One older generation is kept.
const maxSize = 4 << 20

// Log is one of the two logs.
type Log string

// The logs.
const (
	Audit  Log = "audit"
	Events Log = "events"
)

// Kind says what a Record is about.
type Kind string

// Event, Attempt and Prompt go to Events, the others to Audit.
const (
	Block    Kind = "block"
	Override Kind = "override"
	Skip     Kind = "skip"
	Error    Kind = "error" // a check that could not be made, and was let pass

	Event   Kind = "event"
	Attempt Kind = "attempt" // an event that may have happened, which is enough to invalidate another
	Prompt  Kind = "prompt"  // the agent got a new prompt, which starts an agent loop
)

// Record is one line of a log. Append sets its Version and Time.
type Record struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Kind    Kind      `json:"kind"`
	Rule    string    `json:"rule,omitempty"`
	Source  string    `json:"source,omitempty"`
	Event   string    `json:"event,omitempty"`
	Layer   string    `json:"layer,omitempty"`
	Via     string    `json:"via,omitempty"` // the shim, an agent or a git hook
	Repo    string    `json:"repo,omitempty"`
	Session string    `json:"session,omitempty"`
	Command string    `json:"command,omitempty"`
	Reason  string    `json:"reason,omitempty"`
}

// Append stamps the records, takes secrets out of their text, and adds them in one write.
func (l Log) Append(records ...Record) error {
	if len(records) == 0 {
		return nil
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, r := range records {
		r.Version, r.Time, r.Command, r.Reason = version, time.Now().UTC(), Redact(r.Command), Redact(r.Reason)
		if err := encoder.Encode(r); err != nil {
			return err
		}
	}
	path, err := l.path()
	if err == nil {
		err = l.writeSpare(lines.Bytes(), write(path, lines.Bytes()))
	}
	if err != nil {
		return fmt.Errorf("cannot write the %s log: %w", l, err)
	}
	return nil
}

func write(path string, lines []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	defer lock(path, syscall.LOCK_EX)()
	if info, err := os.Stat(path); err == nil && info.Size() > maxSize {
		if err := os.Rename(path, path+".1"); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if torn(file) {
		lines = append([]byte("\n"), lines...)
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Close())
}

// torn reports whether a crash or a full disk left the last line unfinished.
func torn(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = file.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

// lock keeps a log from being set aside under a reader or a writer. Appends are atomic without it,
// so it gives up after a second rather than hang a shell behind a stopped process.
func lock(path string, how int) (unlock func()) {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return func() {}
	}
	for range 200 {
		if err := syscall.Flock(int(dir.Fd()), how|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
			break
		}
		time.Sleep(5 * time.Millisecond)
	}
	return func() { _ = dir.Close() }
}

// Read returns a log's records, oldest first. Lines that do not decode are passed over.
func (l Log) Read() ([]Record, error) { return l.read(nil) }

// Session returns the records of one session, oldest first.
func (l Log) Session(id string) ([]Record, error) {
	// Looking for the id first saves decoding the lines of every other session.
	var needle []byte
	if quoted, _ := json.Marshal(id); len(quoted) == len(id)+2 {
		needle = []byte(id)
	}
	all, err := l.read(needle)
	return slices.DeleteFunc(all, func(r Record) bool { return r.Session != id }), err
}

func (l Log) read(needle []byte) ([]Record, error) {
	path, err := l.path()
	if err != nil {
		return nil, err
	}
	defer lock(path, syscall.LOCK_SH)()
	var records []Record
	spare := l.sparePath(false)
	for _, name := range []string{path + ".1", path, spare} {
		data, err := os.ReadFile(name)
		if err != nil && !config.Absent(err) {
			return nil, fmt.Errorf("cannot read the %s log: %w", l, err)
		}
		for line := range bytes.Lines(data) {
			var r Record
			if bytes.Contains(line, needle) && json.Unmarshal(line, &r) == nil && r.Version > 0 {
				records = append(records, r)
			}
		}
	}
	if spare != "" {
		slices.SortStableFunc(records, func(a, b Record) int { return a.Time.Compare(b.Time) })
	}
	return records, nil
}

func (l Log) path() (string, error) {
	dir, err := config.StateDir()
	return filepath.Join(dir, string(l)+".jsonl"), err
}
