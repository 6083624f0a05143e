package hooks

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/steer/steer/engine/config"
)

// globs select paths. As in .gitignore, a pattern with no slash applies at any depth, and a directory's
// name covers all that is in it. A wildcard at the end does not, or *.js would take in chart.js/README.md.
type globs []string

func readGlobs(n *config.Node) globs {
	var list globs
	for _, item := range n.List() {
		text := item.Str()
		switch {
		case item.Kind != config.Scalar:
		case strings.HasPrefix(text, "!"):
			item.Problemf("a glob cannot start with !; list what to leave out under exclude")
		case strings.Trim(text, "/.") == "" || !doublestar.ValidatePattern(text):
			item.Problemf("bad glob %q; write one like *.go, src/** or *.{js,ts}", text)
		case !strings.Contains(text, "{") && (strings.Contains(text, ",*") || strings.Contains(text, " *") || strings.Contains(text, "|")):
			item.Problemf("glob %q would be taken as one file name; write a list, like ['*.js', '*.ts']", text)
		default:
			list = append(list, expandGlob(text)...)
		}
	}
	return list
}

func expandGlob(text string) []string {
	glob, directory := strings.CutSuffix(text, "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	switch {
	case directory:
		return []string{glob + "/**/*"}
	case strings.ContainsAny(path.Base(glob), "*?"):
		return []string{glob}
	}
	return []string{glob, glob + "/**/*"}
}

func (g globs) match(path string) bool {
	return slices.ContainsFunc(g, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) })
}
