package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"sort"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

// syntaxError records a decoder's error, with its line and the likely fix.
func (f *File) syntaxError(err error) {
	f.undecoded = true
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	line, message := splitError(err)
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = e.Position()
	} else if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = f.lineAt(int(e.Offset) - 1)
	} else if _, ok := errors.AsType[*yaml.TypeError](err); !ok && f.format != "toml" && f.format != "json" {
		line = f.yamlErrorLine(line, message)
	}
	has := func(part string) bool { return strings.Contains(message, part) }
	switch lines := strings.Split(f.Text(), "\n"); {
	case strings.Contains(lines[min(line, len(lines))-1], "\u00a0"):
		message += "; the line holds a non-breaking space, so type it again"
	case has("cannot unmarshal"):
		message = "the file must be a mapping of keys such as rules and plugins"
	case has("UTF-8"):
		message += "; save the file as UTF-8"
	case has("escape") && f.format != "json":
		message += "; put a pattern with backslashes in single quotes"
	case has("cannot start any token"), has("mapping values are not allowed"), has("tab character"):
		message += `; indent with spaces, and quote a value that starts with a symbol or holds ": "`
	case has("expected ','"):
		message += "; inside brackets, quote a value that holds any of , ? [ ] { }"
	case has("unknown anchor"), has("alphabetic or numeric"):
		message += "; quote a value that starts with * or &"
	}
	f.fail(line, "not valid %s: %s", strings.ToUpper(f.format), message)
}

// splitError takes "yaml: line 3: cause" apart. The line is 1 if there is none.
func splitError(err error) (line int, cause string) {
	line, cause = 1, strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "toml: ")
	if _, rest, ok := strings.Cut(cause, "line "); ok {
		number, after, _ := strings.Cut(rest, ": ")
		if n, err := strconv.Atoi(number); err == nil {
			line, cause = n, after
		}
	}
	cause, _, _ = strings.Cut(cause, "\n")
	return line, cause
}

// yamlErrorLine finds the first line at which the text fails for this cause. The decoder's own line
// is where the construct around the mistake starts, which in a long list is far from it.
func (f *File) yamlErrorLine(from int, cause string) int {
	ends := []int{0}
	for line := range bytes.Lines(f.text) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	return from + sort.Search(max(len(ends)-1-from, 0), func(i int) bool {
		err := yaml.Unmarshal(f.text[:ends[from+i]], &yaml.Node{})
		if err == nil {
			return false
		}
		_, found := splitError(err)
		return found == cause
	})
}

func (f *File) lineAt(offset int) int {
	return 1 + bytes.Count(f.text[:min(max(offset, 0), len(f.text))], []byte("\n"))
}
