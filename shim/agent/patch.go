package agent

import (
	"strings"

	"github.com/steer/steer/engine"
)

// patchActions reads the format of apply_patch. An added file is a write, and so is the new name of a moved one.
// An updated or deleted file is an edit. The content is the added lines.
func patchActions(patch, dir string) []*engine.Action {
	var (
		actions, open  []*engine.Action
		added, removed strings.Builder
		updating       bool
	)
	finish := func() {
		for _, action := range open {
			action.Facts["content"], action.Facts[replacedFact] = added.String(), removed.String()
		}
		actions, open = append(actions, open...), nil
		added.Reset()
		removed.Reset()
	}
	for line := range strings.Lines(patch) {
		if text, ok := strings.CutPrefix(line, "+"); ok {
			added.WriteString(text)
			continue
		}
		if text, ok := strings.CutPrefix(line, "-"); ok {
			removed.WriteString(text)
			continue
		}
		if updating && strings.HasPrefix(line, " ") { // context, whatever it looks like
			continue
		}
		header, path, _ := strings.Cut(strings.TrimSpace(line), ":")
		kind := engine.Edit
		switch header {
		case "*** Add File":
			kind = engine.Write
			fallthrough
		case "*** Update File", "*** Delete File":
			finish()
			updating = header == "*** Update File"
		case "*** Move to":
			kind = engine.Write
		default:
			continue
		}
		open = append(open, fileAction(kind, dir, strings.TrimSpace(path), "", ""))
	}
	finish()
	return actions
}
