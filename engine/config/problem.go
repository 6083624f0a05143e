package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Problem is one mistake in a config file.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"` // 0 when it concerns the whole file
	Message string `json:"message"`
}

// Error returns FILE:LINE: MESSAGE, without the line if there is none.
func (p Problem) Error() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Problems is an error that lists mistakes, one to a line.
type Problems []Problem

// Error joins the problems with newlines, and has none at the end.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Problems returns what reading the file has found so far, in line order and without repeats.
// It returns nil if there are none, and for a nil File.
func (f *File) Problems() Problems {
	if f == nil {
		return nil
	}
	sorted := slices.Clone(f.problems)
	slices.SortFunc(sorted, func(a, b Problem) int {
		return cmp.Or(a.Line-b.Line, strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(sorted)
}

// Clean runs read and reports whether it recorded no problem on the file. A nil File is always clean.
func (f *File) Clean(read func()) bool {
	if f == nil {
		read()
		return true
	}
	before := len(f.problems)
	read()
	return len(f.problems) == before
}

func (f *File) fail(line int, format string, args ...any) {
	f.problems = append(f.problems, Problem{f.Path, line, fmt.Sprintf(format, args...)})
}
