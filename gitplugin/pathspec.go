package gitplugin

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/steer/steer/engine/shell"
)

// pathspecs makes pathspecs absolute, with "!" before one that excludes. One with magic that steer does not follow is Unknown.
func (v *view) pathspecs(words []string) []string {
	dir := v.realDir()
	var specs []string
	for _, word := range words {
		mark := ""
		for _, magic := range []string{":!", ":^", ":(exclude)"} {
			if rest, ok := strings.CutPrefix(word, magic); ok {
				mark, word = "!", rest
			}
		}
		if rest, fromRoot := strings.CutPrefix(word, ":/"); fromRoot {
			word = v.root + "/" + rest
		} else if strings.HasPrefix(word, ":") {
			word = shell.Unknown
		}
		specs = append(specs, mark+shell.Resolve(dir, word))
	}
	return specs
}

// selected reports whether pathspecs cover a path. None cover everything, and so does an Unknown one.
func selected(specs []string, path string) bool {
	limited, included := false, false
	for _, spec := range specs {
		if excluded, ok := strings.CutPrefix(spec, "!"); !ok {
			limited, included = true, included || covers(spec, path)
		} else if shell.Known(excluded) && covers(excluded, path) {
			return false
		}
	}
	return included || !limited
}

func covers(spec, path string) bool {
	if shell.Within(path, spec) {
		return true
	}
	glob := strings.ReplaceAll(spec, shell.Unknown, "*")
	if !pattern.HasMeta(glob, 0) {
		return false
	}
	expr, err := pattern.Regexp(glob, 0)
	if err != nil {
		return false
	}
	matched, _ := regexp.MatchString("^"+expr+"(/|$)", path) // pattern makes valid expressions
	return matched
}
