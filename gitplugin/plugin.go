// Package gitplugin teaches the engine git: its grammar, the branch a script is on, the actions
// git.commit, git.message and git.push at both layers, the repository predicates, and the branch rules.
package gitplugin

//go:generate go run ../cmd/internal/rulegen

import (
	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/gitplugin/repo"
)

// The kinds of action that the plugin reports.
const (
	Commit  = "git.commit"
	Message = "git.message"
	Push    = "git.push"
)

// Plugin returns the git plugin, which is on by default.
func Plugin() engine.Plugin {
	messageFacts := []string{"message", "subject", "body"}
	return engine.Plugin{
		Name: "git", Default: true, Rules: gitRules,
		Programs: []argv.Spec{grammar},
		Kinds: []engine.Kind{
			{Name: Commit, Facts: []string{"branch"}, Hooks: []string{"pre-commit", "prepare-commit-msg"}},
			{Name: Message, Facts: messageFacts, Hooks: []string{"commit-msg"}},
			{Name: Push, Facts: []string{"remote", "source", "destination", "ref"}, Booleans: []string{"delete", "force", "tag"}, Hooks: []string{"pre-push"}},
			{Name: engine.Exec, Facts: messageFacts},
		},
		Inspect:  inspect,
		Track:    track,
		Locate:   locate,
		WorkTree: func(a *engine.Action) string { return viewOf(a).root },
		Facts: map[string]func(*engine.Action) string{
			"branch":   func(a *engine.Action) string { return viewOf(a).branch() },
			"upstream": func(a *engine.Action) string { return viewOf(a).upstream() },
			"origin":   Origin,
		},
		Predicates: map[string]engine.Predicate{
			"remote":           {Fact: "origin", Subject: "origin's URL", Slow: true, Lint: lintURL},
			"remoteName":       {Fact: "remote", Subject: "the remote", Kinds: []string{Push}},
			"branch":           {Fact: "branch", Subject: "the branch", Slow: true, Lint: lintBranch},
			"destination":      {Fact: "destination", Subject: "the destination", Kinds: []string{Push}, Lint: lintBranch},
			"force":            {Compile: engine.Boolean(forced), Subject: "whether the push is forced", Kinds: []string{Push}},
			"protected":        {Compile: engine.Boolean(protected), Subject: "which branch this is for"},
			"hardReset":        {Compile: engine.Boolean(hardReset)},
			"commitsAhead":     {Compile: commitsAhead, Subject: "how many commits the branch is ahead", Slow: true},
			"hasStagedChanges": {Compile: statusTest(hasStagedChanges), Subject: "whether anything is staged", Slow: true},
			"isClean":          {Compile: statusTest(isClean), Subject: "whether the work tree is clean", Slow: true},
			"losesWork":        {Compile: engine.Boolean(losesWork), Subject: "whether work would be lost", Slow: true},
		},
	}
}

// Packs returns the optional sets of git rules.
func Packs() []engine.Plugin {
	return []engine.Plugin{
		{Name: "force-push-strict", Pack: true, Rules: forcePushStrictRules},
		{Name: "no-amend", Pack: true, Rules: noAmendRules},
		{Name: "conventional-commits", Pack: true, Rules: conventionalCommitsRules},
		{Name: "keep-work", Pack: true, Rules: keepWorkRules},
	}
}

func locate() config.Project {
	r, err := repo.Here()
	if err != nil {
		return config.Project{}
	}
	return config.Project{Root: r.WorkTree, ID: r.CommonDir}
}

func inspect(exec *engine.Action) []*engine.Action {
	if exec.Program() != "git" {
		return nil
	}
	switch subcommand(exec.Line()) {
	case "push", "send-pack":
		return pushActions(exec)
	case "commit", "merge", "pull", "cherry-pick", "revert", "am":
		return commitActions(exec)
	}
	return nil
}
