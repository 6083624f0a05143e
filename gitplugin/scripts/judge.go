package scripts

import (
	"fmt"
	"slices"
	"time"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/gitplugin/scripts/internal/judge"
)

func checkJudge(e *engine.Engine, n *config.Node) {
	if n.File() != e.Config.User {
		n.Problemf("judge sends code off the machine, so a project cannot switch it on; move it to your own ~/.config/steer/config.yaml")
		return
	}
	judge.Parse(n)
}

// configured returns the user's judge, or nil.
func configured(e *engine.Engine) *judge.Judge { return judge.Parse(e.Config.User.Get("judge")) }

// JudgeStatus describes the model judge for `steer doctor`. State is "" if none is configured,
// and fix is "" if nothing is wrong. It calls no model.
func JudgeStatus(e *engine.Engine) (state, fix string) {
	j := configured(e)
	if j == nil {
		return "", ""
	}
	if !slices.ContainsFunc(e.Rules, func(r *engine.Rule) bool { return slices.Contains(r.On(), runKind) }) || !e.Enabled(pluginName) {
		return j.Name + ", never asked here: " + judgeRule + " is switched off", ""
	}
	if fault, fix := j.Health(); fault != "" {
		return j.Name + ": " + fault, fix
	}
	return j.Name, ""
}

// questions returns the script of each runKind action.
func questions(c *engine.Check) map[*engine.Action]*script {
	return engine.Memo(c, "scripts.questions", func() map[*engine.Action]*script { return map[*engine.Action]*script{} })
}

// judgeBlocks is Unknown if the judge gives no clear answer.
func judgeBlocks(a *engine.Action) engine.Truth {
	check := a.Check
	s, j := questions(check)[a], configured(check.Engine)
	if s == nil || j == nil {
		return engine.False
	}
	note := func(what string) {
		if check.Trace != nil {
			check.Trace(engine.Step{Action: a, Why: "tier 3: " + what})
		}
	}
	if check.Getenv(judge.ActiveVar) != "" {
		check.Warn(judgeRule, s.name+" was not put to the model judge, since the judge itself runs it")
		return engine.Unknown
	}
	q := judge.Question{Code: s.text, Focus: s.focus(), Args: s.args, Branch: a.Facts["branch"], Protected: check.Engine.ProtectedBranches()}
	// However many scripts a command runs, it waits for the judge only so long.
	deadline := engine.Memo(check, "scripts.deadline", func() time.Time { return time.Now().Add(j.Timeout) })
	answer, err := j.Ask(q, deadline)
	if err != nil {
		check.Warn(judgeRule, fmt.Sprintf("the model judge failed, so %s passes unjudged: %v", s.name, err))
		note(fmt.Sprintf("%s failed: %v", j.Name, err))
		return engine.Unknown
	}
	s.answered = true
	verdict := "ALLOW"
	if answer.Block {
		verdict = "BLOCK"
	}
	if answer.Cached {
		verdict += " (cached)"
	}
	note(j.Name + " answers " + verdict)
	a.Note("finding", answer.Reason)
	return engine.TruthOf(answer.Block)
}

// focus returns the place in the text where git is named closest to a guarded verb. Of equals it takes
// the last, since what a script does mostly comes after what it says about itself.
func (s *script) focus() int {
	gits := slices.Sorted(mentions(s.text, "git"))
	best, least := 0, len(s.text)
	for _, verb := range s.guardedVerbs() {
		for at := range mentions(s.text, verb) {
			next, _ := slices.BinarySearch(gits, at)
			distance := len(s.text)
			for _, git := range gits[max(0, next-1):min(len(gits), next+1)] {
				distance = min(distance, max(at-git, git-at, 40)) // within a line, all are as close
			}
			if distance < least || distance == least && at > best {
				best, least = at, distance
			}
		}
	}
	return best
}
