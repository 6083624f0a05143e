package gitplugin

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/repo"
)

// replacesFact is the object that the remote has for a ref, which only pre-push knows.
const replacesFact = "replaces"

// HookActions returns what a git hook's arguments and standard input say is about to happen.
// It returns none for a hook that reports no action.
func HookActions(r *repo.Repo, hook string, args []string, stdin string) ([]*engine.Action, error) {
	dir := cmp.Or(r.WorkTree, r.GitDir)
	switch {
	case hook == "pre-commit" || hook == "prepare-commit-msg" && !r.Rebasing():
		branch, err := r.Branch()
		if err != nil {
			branch = shell.Unknown
		}
		if branch != "" {
			return []*engine.Action{{Kind: Commit, Dir: dir, Facts: map[string]string{"branch": branch}}}, nil
		}
	case hook == "commit-msg" && len(args) > 0:
		text, err := os.ReadFile(args[0])
		if err != nil {
			return nil, fmt.Errorf("read the commit message: %w", err)
		}
		if facts := messageFacts(storedMessage(r, string(text))); facts["message"] != "" {
			return []*engine.Action{{Kind: Message, Dir: dir, Facts: facts}}, nil
		}
	case hook == "pre-push" && len(args) > 0:
		var actions []*engine.Action
		for _, ref := range PushedRefs(stdin) {
			facts := update{source: ref.Local, ref: ref.Name}.facts(args[0])
			facts[replacesFact] = ref.Remote
			actions = append(actions, &engine.Action{Kind: Push, Dir: dir, Facts: facts})
		}
		return actions, nil
	}
	return nil, nil
}

// PushedRef is one line of pre-push's standard input.
type PushedRef struct {
	Name   string // on the remote, in full
	Local  string // the object that is sent; "" for a deletion
	Remote string // the object that the remote has; "" for a new ref
}

// PushedRefs parses pre-push's standard input. It reads from the right, since the local ref may hold spaces.
func PushedRefs(stdin string) []PushedRef {
	object := func(id string) string {
		if strings.Trim(id, "0") == "" {
			return ""
		}
		return id
	}
	var refs []PushedRef
	for line := range strings.Lines(stdin) {
		if fields := strings.Split(strings.TrimSpace(line), " "); len(fields) >= 4 {
			last := fields[len(fields)-3:]
			refs = append(refs, PushedRef{Name: last[1], Local: object(last[0]), Remote: object(last[2])})
		}
	}
	return refs
}

// storedMessage does to commit-msg's file what git will: it cuts the diff, and comments if an editor ran.
func storedMessage(r *repo.Repo, text string) string {
	last := func(key string) string {
		values, _ := r.Config(key) // without git's config, its defaults apply
		return cmp.Or(append(slices.Clone(values[max(len(values)-1, 0):]), "")...)
	}
	comment, mode := cmp.Or(last("core.commentString"), last("core.commentChar"), "#"), last("commit.cleanup")
	if comment == "auto" { // git has picked the character that its own last line starts with
		lines := strings.Split(strings.TrimSpace(strings.Split(text, "\ndiff --git ")[0]), "\n")
		if comment = "#"; strings.IndexAny(lines[len(lines)-1], "#;@!$%^&|:") == 0 {
			comment = lines[len(lines)-1][:1]
		}
	}
	edited := os.Getenv("GIT_EDITOR") != ":"
	strip := mode == "strip" || edited && (mode == "" || mode == "default")
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, comment+" ------------------------ >8 ------------------------") {
			break
		}
		if !strip || !strings.HasPrefix(line, comment) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// BackOut tells how to undo what git leaves half done when a hook stops a commit. It returns "" if nothing is.
func BackOut(r *repo.Repo, hook string, args []string) string {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(r.GitDir, name))
		return err == nil || name != "MERGE_HEAD" && r.HasCommit(name) // reftable keeps the others as refs
	}
	switch {
	case hook == "pre-push" || r.Rebasing():
	case has("MERGE_HEAD"):
		return "The merge is left half done: back out with `git merge --abort`."
	case has("CHERRY_PICK_HEAD"):
		return "The cherry-pick is left half done: back out with `git cherry-pick --abort`."
	case has("REVERT_HEAD"):
		return "The revert is left half done: back out with `git revert --abort`."
	case len(args) > 0:
		if text, _ := os.ReadFile(args[0]); strings.Contains(string(text), "This reverts commit ") {
			return "If this was `git revert`, its changes are left staged: back out with `git reset --merge`."
		}
	}
	return ""
}
