package engine

import (
	"cmp"
	"os"
	"slices"
)

// Request is the circumstances of a check.
type Request struct {
	Layer   Layer
	Dir     string   // "" if it is not known
	Env     []string // NAME=VALUE
	Session string

	Params     []string // a script's $0, $1 and so on
	Zsh        bool
	Background bool // the agent itself runs the script in the background and collects its output

	Trace func(Step) // if set, is told how the verdict comes about
}

// Here returns a Request with the running process's directory, environment and session.
func Here(layer Layer) Request {
	dir, _ := os.Getwd() // a deleted directory is an unknown one
	req := Request{Layer: layer, Dir: dir, Env: os.Environ()}
	for _, name := range []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "PI_SESSION_ID", SessionVar} {
		req.Session = cmp.Or(req.Session, os.Getenv(name))
	}
	return req
}

// Getenv returns a variable of Env, or "".
func (r Request) Getenv(name string) string {
	for _, pair := range slices.Backward(r.Env) {
		if len(pair) > len(name) && pair[len(name)] == '=' && pair[:len(name)] == name {
			return pair[len(name)+1:]
		}
	}
	return ""
}

// Step is one line of an explanation: an action that was found or, with a Rule, what that rule made of it.
type Step struct {
	Action *Action
	Rule   *Rule
	Fired  bool
	Why    string
}
