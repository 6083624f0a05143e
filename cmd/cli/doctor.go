package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/journal"
	"github.com/steer/steer/gitplugin/repo"
	"github.com/steer/steer/gitplugin/scripts"
	"github.com/steer/steer/install"
	"github.com/steer/steer/shim/agent"
)

// The states of a finding. Only a gap makes doctor fail.
const (
	stateOK      = "ok"
	stateWarning = "warning"
	stateGap     = "gap"
)

// finding is one row of doctor's table.
type finding struct {
	Name   string `json:"name"`
	State  string `json:"state"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// diagnosis is doctor's JSON.
type diagnosis struct {
	Protected bool      `json:"protected"`
	Checks    []finding `json:"checks"`
}

func found(name, detail string, gap *install.Gap) finding {
	if gap != nil {
		return finding{name, stateGap, gap.Problem, gap.Fix}
	}
	return finding{Name: name, State: stateOK, Detail: detail}
}

const stopped = "stopped the canary"

func (a *app) doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Prove what is protected",
		Long: "Send a harmless canary through the shim, each git hook and each agent's hook, and show what stopped it.\n" +
			"Each gap comes with its fix. It changes and logs nothing. The exit status is 1 if there is a gap.",
		Example: "  steer doctor\n  steer doctor --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			findings := a.diagnose()
			result := diagnosis{!slices.ContainsFunc(findings, func(f finding) bool { return f.State == stateGap }), findings}
			if !asJSON {
				a.printFindings(findings)
			} else if err := printJSON(a.stdout, result); err != nil {
				return err
			}
			if !result.Protected {
				return exit(exitNo)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}

func (a *app) diagnose() []finding {
	// Without a data directory most checks would fail, each with a fix that cannot work.
	if _, err := config.DataDir(); err != nil {
		return []finding{{"home", stateGap, err.Error(), "run `steer doctor` again with HOME set"}}
	}
	e := engine.OpenThorough(a.plugins)
	r, err := workTree()
	installed := err == nil && install.Installed(r.CommonDir)
	binary, _ := install.BinaryPath() // BinaryGap reports it

	findings := []finding{repositoryFinding(r, err), configFinding(e), found("binary", short(binary), install.BinaryGap())}
	if installed {
		hooks := install.HookNames(neededHooks(e))
		for _, hook := range hooks {
			findings = append(findings, found("git "+hook, stopped, install.TryGitHook(r, hook, canaryVar)))
		}
		// A gap that this work tree shares is in the rows above.
		for _, gap := range install.HookGaps(r, hooks) {
			if problem, fix, _ := strings.Cut(gap, "; "); !strings.HasPrefix(gap, "in "+r.WorkTree+" git ") {
				findings = append(findings, finding{"work tree", stateGap, problem, fix})
			}
		}
	}
	findings = append(findings, found("shim", stopped, install.TryShim()))
	events, _ := journal.Events.Read() // they only add to a detail
	for _, one := range agent.All() {
		if !install.Found(one) && !install.Wired(one) {
			continue
		}
		gap := install.AgentGap(one, e.Config.Project.Root)
		if gap == nil && !installed && !install.Global() {
			gap = &install.Gap{Problem: "wired, but not guarded in this directory", Fix: "run `steer install` in a repository, or `steer install --global`"}
		} else if gap == nil {
			gap = install.TryAgent(one)
		}
		findings = append(findings, found(one.Title, stopped+"; "+lastHeard(events, one), gap))
		if friction := install.Friction(one); friction != nil {
			findings = append(findings, finding{one.Title + " permissions", stateWarning, friction.Problem, friction.Fix})
		}
	}
	if state, fix := scripts.JudgeStatus(e); fix != "" {
		findings = append(findings, finding{"model judge", stateGap, state, fix})
	} else if state != "" {
		findings = append(findings, found("model judge", state, nil))
	}
	return append(findings, recentErrors(e.Config.Project.Root)...)
}

// lastHeard is the evidence that no canary gives: whether the agent itself runs its hooks.
func lastHeard(events []journal.Record, one agent.Agent) string {
	for _, r := range slices.Backward(events) {
		if r.Kind == journal.Prompt && r.Via == one.Name {
			return "last prompt seen " + r.Time.Local().Format("2006-01-02 15:04")
		}
	}
	return "no prompt seen yet"
}

func repositoryFinding(r *repo.Repo, err error) finding {
	switch {
	case err != nil && install.Global():
		return found("repository", "none here; wired agents are guarded everywhere", nil)
	case err != nil:
		return finding{"repository", stateGap, "there is no work tree here", "run this inside the repository to guard"}
	case !install.Installed(r.CommonDir):
		return finding{"repository", stateGap, "steer is not installed in " + short(r.WorkTree), "run `steer install`"}
	case !install.Registered(r.CommonDir):
		return finding{"repository", stateWarning,
			short(r.WorkTree) + " is not on steer's list, so uninstalling elsewhere may take its binary away", "run `steer install`"}
	}
	return found("repository", short(r.WorkTree), nil)
}

func configFinding(e *engine.Engine) finding {
	rules := count(len(e.Rules), "rule") + " in force"
	switch c := e.Config; {
	case e.Problems != nil:
		return finding{"config", stateGap, fmt.Sprintf("broken, with %s: %v", count(len(e.Problems), "mistake"), e.Problems[0]),
			"correct it, then run `steer trust`, which lists every mistake"}
	case c.Pending != nil:
		return finding{"config", stateGap, filepath.Base(c.Pending.Path) + " is not approved", "read it, then run `steer trust`"}
	case c.Missing:
		return finding{"config", stateWarning, e.Notice(), "if the file was removed on purpose, run `steer trust`"}
	case c.Approved != nil:
		rules = filepath.Base(c.Approved.Path) + " is approved; " + rules
	}
	return found("config", rules, nil)
}

// recentErrors reports the last day's checks that could not be made and were let pass, one row to a rule.
func recentErrors(root string) []finding {
	records, err := journal.Audit.Read()
	if err != nil {
		return []finding{{"audit log", stateGap, err.Error(), "make the file readable"}}
	}
	records = slices.DeleteFunc(records, func(r journal.Record) bool {
		return r.Kind != journal.Error || r.Repo != root || time.Since(r.Time) > 24*time.Hour
	})
	times := map[string]int{}
	for _, r := range records {
		times[r.Rule]++
	}
	var findings []finding
	for _, r := range slices.Backward(records) {
		if n := times[r.Rule]; n > 0 {
			detail := fmt.Sprintf("%s let pass unjudged in the last day, most recently: %s", count(n, "check"), r.Reason)
			findings = append(findings, finding{strings.TrimSpace("errors " + r.Rule), stateWarning, detail, "`steer log --here` lists them"})
			delete(times, r.Rule)
		}
	}
	return findings
}

func (a *app) printFindings(findings []finding) {
	style, gaps := styled(a.stdout), 0
	var rows [][]string
	for _, f := range findings {
		paint := style.good
		switch f.State {
		case stateGap:
			paint, gaps = style.bad, gaps+1
		case stateWarning:
			paint = style.warn
		}
		if rows = append(rows, []string{paint(f.State), oneLine(f.Name), oneLine(f.Detail)}); f.Fix != "" {
			rows = append(rows, []string{"", "", style.strong("fix: ") + oneLine(f.Fix)})
		}
	}
	a.table("", rows)
	if gaps > 0 {
		a.printf("\n%s\n", style.bad(count(gaps, "gap")+"."))
	} else {
		a.printf("\n%s\n", style.good("No gaps."))
	}
}
