package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
)

// testReport is the JSON of `steer test`.
type testReport struct {
	Passed   int             `json:"passed"`
	Failed   int             `json:"failed"`
	Examples []exampleResult `json:"examples"`
	Untested []string        `json:"untested,omitempty"` // rules without examples
	Withheld []string        `json:"withheld,omitempty"` // unapproved rules that run code
}

type exampleResult struct {
	Rule    string `json:"rule"`
	Command string `json:"command"`
	Want    string `json:"want"`
	Got     string `json:"got"`
}

func (a *app) testCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "test [RULE...]",
		Short: "Check the config, and each rule against its examples",
		Long: "Check the config for mistakes, then judge each rule's examples by that rule alone. No example is run.\n" +
			"Your rules are tried as they are written now, approved or not, at the root of this repository;\n" +
			"shipped rules are tried in a scratch one. " +
			"Exits 1 if an example gets the wrong verdict, and 2 if the config is broken.",
		Example: "  steer test\n  steer test no-publish",
		RunE: func(_ *cobra.Command, names []string) error {
			e, err := a.open()
			if err != nil {
				return err
			}
			proposed, withheld := e.Proposed()
			report, err := runExamples(proposed, names, withheld)
			if err != nil {
				return err
			}
			if notice := e.Notice(); notice != "" {
				a.warn(notice)
			}
			if asJSON {
				err = printJSON(a.stdout, report)
			} else {
				a.printTestReport(report)
			}
			if err == nil && report.Failed > 0 {
				return exit(exitNo)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the results as JSON")
	return cmd
}

func runExamples(e *engine.Engine, names, withheld []string) (*testReport, error) {
	for _, name := range names {
		if !slices.Contains(withheld, name) && !slices.ContainsFunc(e.Rules, func(r *engine.Rule) bool { return r.Name == name }) {
			return nil, fmt.Errorf("no rule named %q is in force; `steer rules` lists them", name)
		}
	}
	scratch, err := os.MkdirTemp("", "steer-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	inScratch, err := scratchRepository(scratch)
	if err != nil {
		return nil, err
	}
	// Examples are judged as in a session of their own, in which nothing has happened yet.
	inProject := engine.Here(engine.AgentLayer)
	inProject.Session, inScratch.Session = scratch, scratch
	if root := e.Config.Project.Root; root != "" {
		inProject.Dir = root
	}

	report := &testReport{Examples: []exampleResult{}, Withheld: withheld}
	for _, r := range e.Rules {
		block, allow := r.Examples()
		if len(names) > 0 && !slices.Contains(names, r.Name) {
			continue
		}
		req := inProject
		if len(block)+len(allow) == 0 {
			report.Untested = append(report.Untested, r.Name)
		} else if r.Shipped() {
			req = inScratch
		}
		for i, command := range slices.Concat(block, allow) {
			result := exampleResult{Rule: r.Name, Command: command, Want: verdictWord(i < len(block))}
			if result.Got = verdictWord(e.Example(r, command, req).Block != nil); result.Got == result.Want {
				report.Passed++
			} else {
				report.Failed++
			}
			report.Examples = append(report.Examples, result)
		}
	}
	return report, nil
}

func verdictWord(blocked bool) string {
	if blocked {
		return "block"
	}
	return "allow"
}

// scratchTimeout is for all the git commands that make the scratch repository.
const scratchTimeout = 10 * time.Second

// scratchRepository makes the world that shipped examples are written for: acme/widgets on GitHub,
// with one commit on main, checked out on a branch called work.
func scratchRepository(dir string) (engine.Request, error) {
	req := engine.Request{Layer: engine.AgentLayer, Dir: filepath.Join(dir, "widgets"), Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(dir, "home"), "GIT_CONFIG_NOSYSTEM=1",
	}}
	if err := os.Mkdir(req.Dir, 0o700); err != nil {
		return req, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), scratchTimeout)
	defer cancel()
	for _, args := range []string{
		"init -q -b main", "-c user.name=steer -c user.email=steer@example.invalid commit -q --allow-empty -m start",
		"switch -q -c work", "remote add origin git@github.com:acme/widgets.git",
	} {
		git := exec.CommandContext(ctx, "git", strings.Fields(args)...)
		git.Dir, git.Env, git.WaitDelay = req.Dir, req.Env, time.Second
		if out, err := git.CombinedOutput(); ctx.Err() != nil {
			return req, fmt.Errorf("cannot make a scratch repository: git did not answer within %v", scratchTimeout)
		} else if err != nil {
			return req, fmt.Errorf("cannot make a scratch repository: git %s: %w: %s", args, err, out)
		}
	}
	return req, nil
}

func (a *app) printTestReport(report *testReport) {
	style := styled(a.stdout)
	for _, r := range report.Examples {
		if r.Got != r.Want {
			a.printf("%s %s should %s: %s\n", style.bad("FAIL"), oneLine(r.Rule), r.Want, oneLine(r.Command))
		}
	}
	if len(report.Untested) > 0 {
		a.printf("No examples: %s\n", oneLine(strings.Join(report.Untested, ", ")))
	}
	if len(report.Withheld) > 0 {
		a.printf("Not tried before `steer trust`, since they run code: %s\n", oneLine(strings.Join(report.Withheld, ", ")))
	}
	a.printf("%d passed, %d failed\n", report.Passed, report.Failed)
}
