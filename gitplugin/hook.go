package gitplugin

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/repo"
)

// replacesFact is the object that the remote has for a ref, which only pre-push knows.
const replacesFact = "replaces"

// HookActions returns what a git hook's arguments and standard input say is about to happen.
// It returns none for a hook that reports no action.
//
// pre-push gives one Push for each ref. Its fact "source" is the object that is sent, or "" for a deletion,
// and its fact "replaces" is the object that the remote has, or "" for a new ref.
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
		return prePushActions(dir, args[0], stdin), nil
	}
	return nil, nil
}

// prePushActions parses pre-push's standard input, whose lines are LOCAL-REF LOCAL-OBJECT REMOTE-REF REMOTE-OBJECT.
// It reads from the right, since the local ref may hold spaces.
func prePushActions(dir, remote, stdin string) []*engine.Action {
	object := func(id string) string {
		if strings.Trim(id, "0") == "" {
			return ""
		}
		return id
	}
	var actions []*engine.Action
	for line := range strings.Lines(stdin) {
		if fields := strings.Split(strings.TrimSpace(line), " "); len(fields) >= 4 {
			last := fields[len(fields)-3:]
			facts := update{source: object(last[0]), ref: last[1]}.facts(remote)
			facts[replacesFact] = object(last[2])
			actions = append(actions, &engine.Action{Kind: Push, Dir: dir, Facts: facts})
		}
	}
	return actions
}

// storedMessage does to commit-msg's file what git will: it cuts the diff, and comments if an editor ran.
func storedMessage(r *repo.Repo, text string) string {
	last := func(key string) string {
		values, _ := r.Config(key) // without git's config, its defaults apply
		if len(values) == 0 {
			return ""
		}
		return values[len(values)-1]
	}
	comment, mode := cmp.Or(last("core.commentString"), last("core.commentChar"), "#"), last("commit.cleanup")
	if comment == "auto" { // git has picked the character that its own last line starts with
		lines := strings.Split(strings.TrimSpace(strings.Split(text, "\ndiff --git ")[0]), "\n")
		comment = "#"
		if strings.IndexAny(lines[len(lines)-1], "#;@!$%^&|:") == 0 {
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
