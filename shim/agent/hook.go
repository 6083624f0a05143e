package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/journal"
	"github.com/steer/steer/shim"
	"github.com/steer/steer/shim/internal/carry"
)

// A hook's exit statuses, as agents read them.
const (
	exitNotice = 1 // show standard error, and go on
	exitDeny   = 2
)

// patience is less than the minute after which an agent gives up on a hook and runs the command.
const patience = 55 * time.Second

// Hook answers one call from an agent. It changes the process's directory and environment to those of the call.
type Hook struct {
	Agent   Agent
	Plugins []engine.Plugin

	Installed  func() bool // whether steer is installed in the repository of the working directory
	Everywhere bool        // act outside such repositories too
}

// Run reads the agent's payload, prints the reply and returns the exit status.
// Whatever goes wrong before a tool runs denies that tool.
func (h *Hook) Run(stdin io.Reader, stdout, stderr io.Writer) (status int) {
	fail := func(cause any) int {
		fmt.Fprint(stderr, engine.Failure(cause).Message(engine.AgentLayer, "The tool call was blocked and not run"))
		return exitDeny
	}
	defer func() {
		if cause := recover(); cause != nil {
			status = fail(cause)
		}
	}()
	defer time.AfterFunc(patience, func() { os.Exit(fail("no verdict after " + patience.String())) }).Stop()

	if os.Getenv("GOMAXPROCS") == "1" { // from hookcall.Prefix, and not meant for conditions or the judge
		_ = os.Unsetenv("GOMAXPROCS") // the name is valid
	}
	data, err := io.ReadAll(stdin)
	if err != nil {
		return fail(err)
	}
	c, err := h.Agent.read(data)
	if err != nil {
		return fail(err)
	}
	if c.Event != h.Agent.Before {
		if err := h.observe(c); err != nil {
			fmt.Fprintf(stderr, "steer: warning: %v\n", err)
			return exitNotice
		}
		return 0
	}
	answer, err := h.before(c)
	if err == nil && !reflect.ValueOf(answer).IsZero() {
		encoder := json.NewEncoder(stdout)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(answer)
	}
	if err != nil {
		return fail(err)
	}
	return 0
}

// request describes the call as the checks inside its command will see it.
func (h *Hook) request(c *call) (engine.Request, error) {
	err := os.Setenv("PWD", c.workDir)
	// A session that `steer exec` has named is the one that the shim sees.
	if name := h.Agent.sessionVar; name != engine.SessionVar || os.Getenv(name) == "" {
		err = errors.Join(err, os.Setenv(name, c.Session))
	}
	req := engine.Here(engine.AgentLayer)
	req.Dir, req.Background = c.workDir, c.background
	req.Zsh = !h.Agent.bashOnly && strings.HasSuffix(os.Getenv("SHELL"), "/zsh")
	return req, err
}

func (h *Hook) before(c *call) (reply, error) {
	if c.kind == engine.Exec {
		// The last command may have been refused by the user, which no hook is told.
		carry.Running(c.Session).Clear()
		carry.RunningCall(c.Session, c.ID).Clear()
	}
	if c.kind == "" || !h.enter(c) {
		return reply{}, nil
	}
	req, err := h.request(c)
	if err = errors.Join(c.fault, err); err != nil {
		return reply{}, err
	}
	e := engine.Open(h.Plugins)
	verdict, what, unwritten := h.judge(e, c, req)
	var answer reply
	if verdict.Block != nil {
		answer = h.Agent.deny(strings.TrimSpace(verdict.Message(what)))
	} else {
		answer, err = h.pass(c, req, verdict.Env)
		unwritten = errors.Join(unwritten, err, expect(c, verdict.Expected(h.Agent.Name)))
	}
	answer.Message = verdict.Complaints()
	if unwritten != nil {
		answer.Message += "steer: warning: " + unwritten.Error()
	}
	answer.Message = strings.TrimSpace(answer.Message)
	return answer, nil
}

// judge records its verdict, and says in words what a block would mean. The error is the journal's.
func (h *Hook) judge(e *engine.Engine, c *call, req engine.Request) (verdict *engine.Verdict, what string, err error) {
	if c.kind == engine.Exec {
		verdict, err = shim.Judge(e, c.script, req, h.Agent.Name)
		return verdict, shim.Blocked, err
	}
	if verdict = e.Judge(c.files, req); verdict.Block != nil {
		verdict.Block.Overridable = false // a file tool has no place for a comment
	}
	return verdict, "The change was blocked, and no file was touched", verdict.Record(h.Agent.Name)
}

// pass sees that an allowed command gets the variables which make later checks agree with this one.
func (h *Hook) pass(c *call, req engine.Request, env []string) (reply, error) {
	a := h.Agent
	if c.kind != engine.Exec {
		return reply{}, nil
	}
	session := engine.SessionVar + "=" + req.Session
	if a.HooksOff && (env != nil || mayRunHooks(c.script, c.workDir)) {
		env = slices.Concat(env, carry.GitRules(), []string{session})
	}
	switch {
	case a.carries == byEnv:
		return reply{Env: append(env, session)}, nil
	case env == nil:
		return reply{}, nil
	case a.carries == byExports:
		return reply{Specific: specific{Event: a.Before, Input: rewritten{carry.WithExports(env, c.script)}}}, nil
	}
	note := carry.Note{Call: c.key(), Command: carry.Digest(c.script), Env: env}
	return reply{}, errors.Join(carry.Running(c.Session).Put(note), carry.RunningCall(c.Session, c.ID).Put(note))
}

// expect keeps a call's events until its result is known. They cannot be worked out then: the call changes what they depend on.
func expect(c *call, events []journal.Record) error {
	slot := carry.Pending(c.key())
	if events == nil {
		slot.Clear()
		return nil
	}
	return slot.Put(carry.Note{Events: events})
}

// observe takes in a prompt or a tool's result.
func (h *Hook) observe(c *call) error {
	switch a := h.Agent; c.Event {
	case a.Prompt:
		carry.Running(c.Session).Clear()
		carry.Sweep()
		if !h.enter(c) {
			return nil
		}
		req, err := h.request(c)
		return errors.Join(err, journal.Events.Append(journal.Record{Kind: journal.Prompt, Via: a.Name, Session: req.Session}))
	case a.After, a.Failed:
		_, unfinished := c.response().text("backgroundTaskId")
		if running := carry.Running(c.Session); !unfinished && running.Get().Call == c.key() {
			running.Clear()
		}
		carry.RunningCall(c.Session, c.ID).Clear()
		pending := carry.Pending(c.key())
		defer pending.Clear()
		if events := pending.Get().Events; events != nil && c.Event == a.After && a.succeeded(c) {
			return journal.Events.Append(events...)
		}
	}
	return nil
}
