package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"

	"github.com/steer/steer/engine/config"
)

// An agent's sandbox makes HOME read-only. Records then go to a spare log in the temporary directory,
// without which a rule that waits for an event would block for ever.

// sparePath returns "" if there is no safe place for the spare log.
func (l Log) sparePath(create bool) string {
	dir := config.SpareDir(create)
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, string(l)+".jsonl")
}

// writeSpare takes the outcome of writing the log itself. It reports even a spared audit record, which may never be read.
func (l Log) writeSpare(lines []byte, cause error) error {
	if !errors.Is(cause, syscall.EROFS) && !errors.Is(cause, fs.ErrPermission) {
		return cause
	}
	path := l.sparePath(true)
	if path == "" || write(path, lines) != nil {
		return cause
	}
	if l == Audit {
		return fmt.Errorf("steer may not change its state directory here, so the record went to %s", path)
	}
	return nil
}
