package shell

import (
	"errors"
	"io/fs"
	"os"
	"strings"
)

// FileKind is what is at a path.
type FileKind uint8

// A path is Uncertain if it is partly Unknown, or if an earlier command may have put something there.
const (
	Absent FileKind = iota
	Regular
	Directory
	Uncertain
)

// What the script has done to a path is in state.world under fileKey plus the path, as one of these or Unknown.
const (
	fileKey = "file:"

	regular   = "f" // followed by the content
	directory = "d"
	removed   = "r"
)

// onDisk encloses a path, in text, in place of that file's content on disk. Most such text is never looked at,
// so `cat big.log | head` reads nothing.
const onDisk = "\uFDD1"

func (s state) withFile(path, what string) state {
	if !Known(path) {
		return s
	}
	if what != directory {
		for key := range s.world.under(fileKey + path + "/") {
			s.world = s.world.with(key, "")
		}
	}
	s.world = s.world.with(fileKey+path, what)
	return s
}

// file returns what the script has done to path or to a directory above it, or "" if the disk is still right.
func (s state) file(path string) string {
	if s.world.root == nil {
		return ""
	}
	key := fileKey + path
	if what := s.world.get(key); what != "" {
		return what
	}
	for end := strings.LastIndexByte(key, '/'); end > len(fileKey); end = strings.LastIndexByte(key[:end], '/') {
		if what := s.world.get(key[:end]); what == removed || what == Unknown {
			return what
		}
	}
	return ""
}

func (s state) changed(path string) bool {
	for range s.world.under(fileKey + path + "/") {
		return true
	}
	return s.file(path) != ""
}

func (w *walker) stat(s state, path string) FileKind {
	if !Known(path) {
		return Uncertain
	}
	w.step(len(path) / 32)
	switch what := s.file(path); {
	case what == Unknown:
		return Uncertain
	case what == directory:
		return Directory
	case what == removed:
	case what != "":
		return Regular
	default:
		w.step(4)
		switch info, err := os.Stat(path); {
		case err != nil:
			if errors.Is(err, fs.ErrPermission) {
				return Uncertain
			}
		case info.IsDir():
			return Directory
		case info.Mode().IsRegular():
			return Regular
		default:
			return Uncertain
		}
	}
	if w.disturbed {
		return Uncertain
	}
	return Absent
}

func (c *Command) content(path string) string { return c.w.content(c.before, path, c.sc.stdin) }

// content returns what reading path gives, to be passed to load.
func (w *walker) content(s state, path, stdin string) string {
	switch path {
	case "/dev/null":
		return ""
	case "/dev/stdin", "/dev/fd/0":
		return stdin
	}
	what := s.file(path)
	if text, ok := strings.CutPrefix(what, regular); ok {
		return text
	}
	if what != "" || !Known(path) {
		return Unknown
	}
	return onDisk + path + onDisk
}

// soleFile returns the path if text is one onDisk reference and nothing else, and otherwise "".
func soleFile(text string) string {
	if parts := strings.Split(text, onDisk); len(parts) == 3 && parts[0]+parts[2] == "" {
		return parts[1]
	}
	return ""
}

// load replaces each onDisk reference with the file's content.
func (w *walker) load(text string) string {
	if !strings.Contains(text, onDisk) {
		return text
	}
	parts := strings.Split(text, onDisk)
	for i := 1; i < len(parts); i += 2 {
		w.step(10)
		parts[i] = readRegular(parts[i])
		w.spend(len(parts[i]))
	}
	return strings.Join(parts, "")
}

// readRegular never opens a FIFO, a device or a kernel file, any of which could block.
func readRegular(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFile || Within(path, "/proc") || Within(path, "/sys") {
		return Unknown
	}
	if info.Size() == 0 {
		return ""
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Unknown
	}
	return string(data)
}
