package gitplugin

import (
	"cmp"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/shell"
)

// commits reports whether a command is sure to make a commit. A merge that may fast-forward is left to the git layer.
func commits(line *argv.Line) bool {
	if line.Has("abort", "quit", "no-commit", "dry-run") {
		return false
	}
	switch subcommand(line) {
	case "commit":
		return !line.Has("short", "porcelain", "long", "null")
	case "merge", "pull":
		mergeCommit := line.Has("no-ff") && line.Last("ff", "ff-only") != "ff-only"
		how, rebases := line.Value("rebase")
		return line.Has("continue") || mergeCommit && !line.Has("squash") && (!rebases || how == "false")
	case "cherry-pick", "revert", "am":
		return !line.Has("skip", "show-current-patch")
	}
	return false
}

func commitActions(exec *engine.Action) []*engine.Action {
	if !commits(exec.Line()) {
		return nil
	}
	v := viewOf(exec)
	actions := []*engine.Action{v.derive(Commit, map[string]string{"branch": v.branch()})}
	if message, given := v.message(); given {
		exec.Facts = messageFacts(message)
		actions = append(actions, v.derive(Message, messageFacts(message)))
	}
	return actions
}

func (v *view) derive(kind string, facts map[string]string) *engine.Action {
	a := v.action.Derive(kind, facts)
	a.Dir = v.dir
	return a
}

// message returns the message that -m or -F gives.
func (v *view) message() (message string, given bool) {
	if v.line.Has("fixup", "squash") {
		return "", false
	}
	if paragraphs := v.line.Values("message"); paragraphs != nil {
		message = strings.Join(paragraphs, "\n\n")
	} else if file, ok := v.line.Value("file"); !ok {
		return "", false
	} else if file == "-" {
		message = v.cmd.Stdin()
	} else {
		message = v.cmd.ReadFile(shell.Resolve(v.dir, file))
	}
	return message + v.trailers(), true
}

// trailers returns what --trailer adds to a message. git writes KEY=VALUE and KEY:VALUE alike.
func (v *view) trailers() string {
	text := ""
	for _, trailer := range v.line.Values("trailer") {
		if at := strings.IndexAny(trailer, ":="); at >= 0 {
			trailer = strings.TrimSpace(trailer[:at]) + ": " + strings.TrimSpace(trailer[at+1:])
		}
		text = cmp.Or(text, "\n") + "\n" + trailer
	}
	return text
}

func messageFacts(message string) map[string]string {
	message = strings.TrimSpace(strings.TrimPrefix(strings.ReplaceAll(message, "\r\n", "\n"), "\uFEFF"))
	subject, body, _ := strings.Cut(message, "\n")
	if strings.HasSuffix(subject, shell.Unknown) { // which may hold any number of lines
		body = shell.Unknown + "\n" + body
	}
	return map[string]string{"message": message, "subject": strings.TrimSpace(subject), "body": strings.TrimSpace(body)}
}

func (v *view) trackCommit() {
	message, given := v.message()
	if !given {
		message = shell.Unknown + v.trailers()
	}
	v.advance(func(t *tip) {
		switch n := len(t.messages); {
		case !v.line.Has("amend"):
			t.messages = append(t.messages, message)
		case !given && n > 0:
			t.messages[n-1] += v.trailers()
		case !given && v.trailers() == "":
			t.amended = true
		case n > 0:
			t.messages[n-1] = message
		default:
			*t = tip{base: t.base + "~1", messages: []string{message}, inexact: t.inexact}
		}
	})
	if v.line.Has("all") {
		v.edit(stageTracked, nil)
	}
	v.edit(commitStaged, v.line.Operands)
}
