package scripts

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/repo"
)

const (
	maxFile  = 1 << 20 // how much of a script file is read
	headSize = 512     // how much of a program, to see whether it is a script
)

// load reads the script's file as it will be when the command runs. It reports whether there is a script to judge.
func (s *script) load() bool {
	for outer := s.outer; outer != nil; outer = outer.outer {
		if outer.path == s.path {
			return false // it runs itself
		}
	}
	cmd := s.exec.Command
	read := func(limit int) string { return readStart(s.path, limit) }
	if cmd.Changed(s.path) {
		read = func(int) string { return cmd.ReadFile(s.path) }
	}
	if s.language == unstated {
		var known bool
		if s.language, known = languageOf(read(headSize)); !known {
			return false
		}
	}
	text := read(maxFile + 1)
	if text == shell.Unknown {
		switch {
		case cmd.Changed(s.path):
			s.note("is not read: this command changes it, and what it will hold is not known")
		case cmd.Stat(s.path) != shell.Absent:
			s.note("is not read: it is not a regular file that steer can open")
		}
		return false
	}
	if s.text, s.unread = text[:min(len(text), maxFile)], len(text) > maxFile; s.unread {
		s.note("is over 1 MB, and only that much of it is read")
	}
	return true
}

// readStart returns the start of a regular file, or Unknown. It opens nothing else, since that could block or
// have effects, and it reads no more than the size on record, which for a kernel file is none.
func readStart(path string, limit int) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return shell.Unknown
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return shell.Unknown
	}
	defer file.Close()
	var text strings.Builder
	size := min(info.Size(), int64(limit))
	text.Grow(int(size))
	_, _ = io.CopyN(&text, file, size) // a file that has shrunk is judged by what is left
	return text.String()
}

// reviewed reports whether someone other than the agent is taken to answer for the file.
func (s *script) reviewed() bool {
	state, reviewed := s.standing()
	if reviewed {
		state += ", so it counts as reviewed"
	} else if s.unread {
		s.giveUp("only its first 1 MB is read")
	}
	s.note(state)
	return reviewed
}

func (s *script) standing() (state string, reviewed bool) {
	check := s.exec.Check
	if s.exec.Command.Changed(s.path) {
		return "is written by this command", false
	}
	file := physical(s.path)
	found, err := repo.Find(filepath.Dir(file), "", "")
	if err != nil || found.WorkTree == "" {
		if slices.ContainsFunc([]string{check.Getenv("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"}, func(dir string) bool {
			return shell.Within(file, physical(dir))
		}) {
			return "is in the temp directory", false
		}
		return "is outside any work tree and the temp directory", true
	}
	found = engine.Memo(check, "scripts.repo\x00"+found.WorkTree, func() *repo.Repo { return found })
	changes, err := found.Git("--literal-pathspecs", "status", "--porcelain", "--untracked-files=all", "--no-renames", "--", file)
	switch {
	case err != nil:
		return "may be new: git cannot say", false
	case changes != "" || shell.Within(file, found.GitDir):
		return "is new or modified", false
	}
	return "is committed and unmodified, or ignored", true
}

func physical(path string) string {
	if path == "" {
		return ""
	}
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, filepath.Clean(path))
}
