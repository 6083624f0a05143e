package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// An agent's sandbox makes HOME read-only. Records then go to a spare log in the temporary directory,
// without which a rule that waits for an event would block for ever.

// sparePath returns "" unless the spare log's directory is there and no other user can have prepared it.
func (l Log) sparePath(create bool) string {
	dir := filepath.Join(os.TempDir(), "steer-"+strconv.Itoa(os.Getuid()))
	if create {
		_ = os.Mkdir(dir, 0o700) // what matters is what is there afterwards
	}
	if info, err := os.Lstat(dir); err == nil && info.Mode() == fs.ModeDir|0o700 {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) == os.Getuid() {
			return filepath.Join(dir, string(l)+".jsonl")
		}
	}
	return ""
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
