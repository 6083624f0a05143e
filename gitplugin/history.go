package gitplugin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
)

const (
	heads   = "refs/heads/"
	tags    = "refs/tags/"
	remotes = "refs/remotes/"
)

// refPrefixes are where git looks for a short name, in order.
var refPrefixes = []string{"", "refs/", tags, heads, remotes}

// tip is where a ref will point: a revision on disk, and the commits that the script puts on top of it.
type tip struct {
	base     string   // "" for no history, or Unknown
	messages []string // one for each commit
	inexact  bool     // a merge or the like has added commits that are not listed
	amended  bool     // the commit at base has been replaced by one with the same message
}

const deleted = "-"

func (t tip) encode() string {
	mark := "="
	if t.inexact {
		mark = "~"
	} else if t.amended {
		mark = "+"
	}
	return strings.Join(append([]string{mark + t.base}, t.messages...), "\x00")
}

func (v *view) refFact(ref string) string { return refFact + v.common + ":" + ref }

func (v *view) hasRef(ref string) bool {
	if fact := v.fact(v.refFact(ref)); fact != "" {
		return fact != deleted
	}
	return v.disk != nil && shell.Known(ref) &&
		engine.Memo(v.action.Check, "git.ref\x00"+v.common+"\x00"+ref, func() bool { return v.disk.HasRef(ref) })
}

// fullRef returns the ref that git takes a short name for, or "".
func (v *view) fullRef(name string) string {
	for _, prefix := range refPrefixes {
		if ref := prefix + name; strings.HasPrefix(ref, "refs/") && v.hasRef(ref) {
			return ref
		}
	}
	return ""
}

// lacks reports whether a revision can be seen to name nothing.
func (v *view) lacks(rev string) bool {
	name := rev
	if i := strings.IndexAny(rev, "~^"); i >= 0 {
		name = rev[:i]
	}
	counted := name == "" || name == "-" || isHead(name) || strings.ContainsAny(name, "@:") || strings.Contains(name, "...")
	return !counted && shell.Known(name) && v.fullRef(name) == "" && !v.fetched() && !v.isStored(name)
}

// isStored reports whether a revision names a commit on disk, other than through a ref that the script has deleted.
func (v *view) isStored(rev string) bool {
	return v.disk != nil && v.disk.HasCommit(rev) && !slices.ContainsFunc(refPrefixes, func(prefix string) bool {
		return v.fact(v.refFact(prefix+rev)) == deleted
	})
}

func isHead(rev string) bool { return rev == "HEAD" || rev == "@" }

func (v *view) mergedFact(t tip) string { return mergedFact + v.common + ":" + t.encode() }

// refs returns the refs below a prefix, and false if they cannot be listed.
func (v *view) refs(prefix string) ([]string, bool) {
	var refs []string
	if v.disk != nil {
		var err error
		if refs, err = v.disk.Refs(prefix); err != nil {
			return nil, false
		}
	}
	if v.cmd != nil {
		for name, fact := range v.cmd.Facts(v.refFact(prefix)) {
			refs = slices.DeleteFunc(refs, func(ref string) bool { return ref == prefix+name })
			if fact != deleted {
				refs = append(refs, prefix+name)
			}
		}
	}
	return refs, v.known()
}

// tip resolves a revision as the script would see it.
func (v *view) tip(rev string) tip {
	if isHead(rev) || rev == "" {
		branch := v.branch()
		switch {
		case branch != shell.Unknown && branch != "":
			if rev = heads + branch; !v.hasRef(rev) {
				return tip{}
			}
		case v.known() && !v.fresh && v.fact(headFact+v.tree) == "":
			return tip{base: "HEAD"}
		default:
			return tip{base: shell.Unknown}
		}
	}
	rev = cmp.Or(v.fullRef(rev), rev)
	switch fact := v.fact(v.refFact(rev)); {
	case fact == shell.Unknown || fact == deleted || fact == "" && (v.disk == nil || !shell.Known(rev)):
		return tip{base: shell.Unknown}
	case fact != "":
		parts := strings.Split(fact, "\x00")
		return tip{parts[0][1:], parts[1:], fact[0] == '~', fact[0] == '+'}
	}
	if strings.HasPrefix(rev, "HEAD") && (v.fresh || v.fact(headFact+v.tree) != "" || v.fact(v.refFact(heads+v.branch())) != "") {
		return tip{base: shell.Unknown} // counted back from a HEAD that is not the one on disk
	}
	return tip{base: rev}
}

func (v *view) setTip(ref string, t tip) { v.cmd.Set(v.refFact(ref), t.encode()) }

// advance changes the tip of the current branch.
func (v *view) advance(change func(*tip)) {
	t := v.tip("HEAD")
	change(&t)
	if branch := v.branch(); branch != shell.Unknown {
		v.setTip(heads+branch, t)
	} else {
		v.cmd.Set(headFact+v.tree, shell.Unknown)
	}
}

// OwnCommits returns the messages of the commits that a git.push action sends and that are on no protected
// branch, local or remote. Commits made earlier in the script count. Exact is false if there may be others.
// A message may hold shell.Unknown.
func OwnCommits(push *engine.Action) (messages []string, exact bool) {
	v := viewOf(push)
	t := v.tip(push.Facts["source"])
	if t.base == "" || !shell.Known(t.base) {
		return t.messages, t.base == "" && !t.inexact
	}
	if v.disk == nil { // the script makes the repository
		return t.messages, false
	}
	refs, err := v.disk.Refs("refs/")
	if err != nil {
		return t.messages, false
	}
	args := []string{"log", "-z", "--format=%B", "--no-show-signature", "--max-count=1000", "--end-of-options", t.base}
	for _, ref := range refs {
		name, isBranch := strings.CutPrefix(ref, heads)
		if tracking, ok := strings.CutPrefix(ref, remotes); ok {
			_, name, isBranch = strings.Cut(tracking, "/")
		}
		if isBranch && isProtected(push, name) == engine.True {
			args = append(args, "^"+ref)
		}
	}
	out, err := v.disk.Git(append(args, "--")...)
	stored := strings.Split(out, "\x00")
	return slices.Concat(stored[:len(stored)-1], t.messages), err == nil && !t.inexact
}
