// Package scripts finds git commands inside inline code and script files.
//
// Shell commands are tier 1, and need nothing from here. Tier 2 reads the code that a command runs and hands
// the commands spelled out in it to the ordinary rules. Tier 3 asks a model about what is left, if the user
// has set one up. Neither starts a process or opens a repository unless the text names git and a guarded verb.
package scripts

//go:generate go run ../../cmd/internal/rulegen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/scripts/internal/code"
)

// runKind is the action of running a script that tier 2 has left undecided.
const runKind = "script.run"

const (
	pluginName = "scripts"
	judgeRule  = "no-script-bypass"
)

// Plugin returns the scripts plugin, which is on by default. Switched off, it reads no code.
func Plugin() engine.Plugin {
	return engine.Plugin{
		Name: pluginName, Default: true, Rules: scriptsRules,
		Kinds: []engine.Kind{{Name: runKind, Facts: []string{"script", "finding"}}},
		Track: track,
		Waive: waive,
		Predicates: map[string]engine.Predicate{
			"judgeBlocks": {Compile: engine.Boolean(judgeBlocks), Subject: "what the model judge thinks", Kinds: []string{runKind}, Slow: true, RunsCode: true},
		},
		Settings: map[string]func(*engine.Engine, *config.Node){"judge": checkJudge},
	}
}

// Tier says which tier a step of an explanation belongs to: 1 for the command as given, 2 for the reading of
// code and script files, and 3 for an answer of the model judge.
func Tier(step engine.Step) int {
	switch a := step.Action; {
	case a.Kind == runKind && step.Rule != nil && questions(a.Check)[a].answered:
		return 3
	case a.Kind == runKind, scriptAround(a) != nil, step.Rule == nil && strings.HasPrefix(step.Why, notePrefix):
		return 2
	}
	return 1
}

const (
	notePrefix   = "tier 2: "
	onlyComments = "names git with a guarded verb only in comments"
)

// script is code that a command runs.
type script struct {
	language code.Language // 0 for a shell script
	text     string
	path     string   // "" for inline code
	args     []string // that it is given
	name     string   // for people
	unread   bool     // the file goes on past text

	exec      *engine.Action
	outer     *script // the one that runs it
	scratch   bool    // see code.Result
	undecided bool
	answered  bool // by the judge
}

func track(exec *engine.Action) {
	if exec.Program() == "" || exec.Command.RuledOut() || !exec.Check.Engine.Enabled(pluginName) {
		return
	}
	outer := scriptAround(exec)
	if outer != nil {
		outer.trackOwn(exec)
	}
	s := scriptOf(exec.Command)
	if s == nil {
		return
	}
	s.exec, s.outer = exec, outer
	if s.path != "" && !s.load() {
		return
	}
	switch {
	case !s.namesGuarded(s.text):
		s.note("does not name git with a guarded verb")
	case s.path != "" && s.reviewed():
	case s.language == 0:
		s.walkShell()
	default:
		s.walkCode()
	}
}

// origins returns the scripts being walked, under the Origin of the commands found in them.
func origins(c *engine.Check) map[string]*script {
	return engine.Memo(c, "scripts.origins", func() map[string]*script { return map[string]*script{} })
}

// scriptAround returns the script in which an action's command was found, or nil.
func scriptAround(a *engine.Action) *script {
	if a.Command == nil || a.Command.Origin == "" {
		return nil
	}
	return origins(a.Check)[a.Command.Origin]
}

// run has the walker report something that the script runs.
func (s *script) run(n shell.Nested) {
	cmd := s.exec.Command
	origins(s.exec.Check)[n.Origin] = s
	// A program is more than the commands found in it: observers must still see it, and it may write any file.
	wraps := cmd.Wraps || n.Sourced
	cmd.Run(n)
	cmd.Wraps = wraps
}

func (s *script) walkShell() {
	cmd := s.exec.Command
	if s.unread {
		s.text = s.text[:strings.LastIndexByte(s.text, '\n')+1]
	}
	n := shell.Nested{
		Script: strings.ReplaceAll(strings.TrimPrefix(s.text, "\uFEFF"), "\r\n", "\n"), Origin: s.name,
		Env:  []string{"BASH_SOURCE=" + s.path},
		Args: append([]string{s.path}, s.args...), Sourced: cmd.Name == "source" || cmd.Name == ".",
	}
	// A limit met inside the walk would block, which is right only for a command that the agent can split up.
	if _, err := shell.Walk(n.Script, shell.Options{Dir: cmd.Dir, Env: s.exec.Check.Env, Params: n.Args}); err != nil {
		s.giveUp(err.Error())
		return
	}
	if !s.namesGuarded(withoutComments(n.Script)) {
		s.note(onlyComments)
		return
	}
	s.note("is read as a shell script")
	s.run(n)
}

func (s *script) walkCode() {
	found := code.Scan(code.Source{Language: s.language, Text: s.text, Dir: s.exec.Dir, File: s.path})
	if found.Cut {
		s.giveUp("it is too involved")
	}
	if !s.namesGuarded(found.Text) {
		s.note(onlyComments)
		return
	}
	s.scratch = found.Scratch
	switch n := len(found.Calls); n {
	case 0:
		s.note("is not seen to start any process")
	case 1:
		s.note("starts 1 process")
	default:
		s.note(fmt.Sprintf("starts %d processes", n))
	}
	for _, call := range found.Calls {
		text := call.Script + strings.Join(call.Args, " ")
		if !shell.Known(text) && namesGit(text) {
			s.leaveUndecided()
		}
		origin := s.name
		if s.path != "" {
			origin += ":" + strconv.Itoa(call.Line)
		}
		s.run(shell.Nested{Args: call.Args, Script: call.Script, Dir: call.Dir, Origin: origin})
	}
	if found.Opaque {
		s.leaveUndecided()
	}
}

// giveUp says aloud that part of the script is let pass unread.
func (s *script) giveUp(why string) {
	s.exec.Check.Warn("", fmt.Sprintf("%s names git, but was not judged in full: %s", s.name, why))
	s.leaveUndecided()
}

// leaveUndecided passes the script on to tier 3.
func (s *script) leaveUndecided() {
	if s.undecided {
		return
	}
	s.undecided = true
	check := s.exec.Check
	if check.Engine.Config.User.Get("judge") == nil {
		s.note("may run commands that are only known at run time; no model judge is set up, so those pass")
		return
	}
	s.note("may run commands that are only known at run time, which is for tier 3")
	branch, _ := s.exec.Fact("branch")
	a := s.exec.Derive(runKind, map[string]string{"script": s.name, "branch": branch})
	questions(check)[a] = s
	check.Defer(a)
}

// note tells `steer explain` what was made of the script.
func (s *script) note(what string) {
	if trace := s.exec.Check.Trace; trace != nil {
		trace(engine.Step{Action: s.exec, Why: notePrefix + s.name + " " + what})
	}
}
