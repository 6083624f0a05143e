package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/install"
)

func (a *app) trustCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "trust",
		Short: "Approve this repository's config",
		Long: "Approve the repository's config file as it is now, and show what changed. Until then only the parts\n" +
			"that add blocks and run no code are in force. A broken file is refused. It never prompts.",
		Example: "  git diff .steer.yaml && steer trust",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			r, err := workTree()
			if err != nil {
				return err
			}
			e, err := a.approve(engine.OpenThorough(a.plugins))
			if err != nil || !install.Installed(r.CommonDir) {
				return err
			}
			return install.Refresh(r, neededHooks(e))
		},
	}
}

// approve puts the work tree's config in force, says what that changes, and returns the engine that results.
func (a *app) approve(e *engine.Engine) (*engine.Engine, error) {
	cfg := e.Config
	file := cfg.Current()
	if problems := file.Problems(); problems != nil {
		return nil, fmt.Errorf("%s has %s and was not approved:\n%w", filepath.Base(file.Path), count(len(problems), "mistake"), problems)
	}
	if err := cfg.Approve(); err != nil {
		return nil, err
	}
	if cfg.Pending != nil && cfg.Approved != nil {
		// If git cannot say which versions are in use, they all stay approved.
		if inUse, err := versionsInUse(); err == nil {
			if err := cfg.Withdraw(inUse); err != nil {
				return nil, err
			}
		}
	}
	switch {
	case cfg.Missing:
		a.printf("There is no config file here, so the version approved last is no longer in force.\n")
	case file == nil:
		a.printf("There is no config file to approve; `steer init` writes one.\n")
	case cfg.Pending == nil:
		a.printf("%s is approved already.\n", filepath.Base(file.Path))
	default:
		old := ""
		if cfg.Approved != nil {
			old = cfg.Approved.Text()
		}
		a.printf("Approved %s:\n", filepath.Base(file.Path))
		a.printDiff(old, file.Text())
	}
	e = engine.OpenThorough(a.plugins)
	for _, problem := range append(e.Warnings, e.Problems...) {
		a.warn(problem.Error())
	}
	return e, nil
}

func (a *app) printDiff(old, current string) {
	style := styled(a.stdout)
	clean := func(text string) []byte {
		if text = strings.TrimRight(engine.Printable(text), "\n"); text == "" {
			return nil
		}
		return []byte(text + "\n")
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("old", clean(old), "new", clean(current))), "+++ new\n")
	for line := range strings.Lines(hunks) {
		switch line = strings.TrimSuffix(line, "\n"); line[0] {
		case '+':
			line = style.good(line)
		case '-':
			line = style.warn(line)
		case '@':
			line = style.faint(line)
		}
		a.printf("  %s\n", line)
	}
	a.printf("\n")
}
