package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/gitplugin/repo"
	"github.com/steer/steer/install"
)

func (a *app) installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Guard this repository",
		Long: "Install git hooks for this repository and all its work trees, create the shim, and approve the\n" +
			"repository's config. Existing hooks keep running and no tracked file changes.\n" +
			"It never prompts. Run it again to upgrade or repair.",
		Example: "  cd my-project && steer install",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.install() },
	}
	cmd.Flags().Bool("no-agents", false, "leave coding agents' settings alone")
	return cmd
}

// workTree returns the repository that a command was run in.
func workTree() (*repo.Repo, error) {
	r, err := repo.Here()
	if err != nil {
		return nil, fmt.Errorf("%w; run this inside the repository to guard", err)
	}
	if r.WorkTree == "" {
		return nil, errors.New("this repository is bare; run this in one of its work trees")
	}
	return r, nil
}

func (a *app) install() error {
	r, err := workTree()
	if err != nil {
		return err
	}
	e := engine.OpenThorough(a.plugins)
	if e.Config.Current() != nil {
		if e, err = a.approve(e); err != nil {
			return fmt.Errorf("nothing was installed: %w", err)
		}
	}
	report, err := install.Install(r, neededHooks(e))
	if err != nil {
		return err
	}

	style := styled(a.stdout)
	rows := [][]string{
		{"rules", fmt.Sprintf("%d in force; `steer rules` lists them", len(e.Rules))},
		{"branches", oneLine(strings.Join(e.ProtectedBranches(), ", ")) + " are protected"},
		{"git hooks", strings.Join(report.Hooks, ", ") + ", in every work tree"},
	}
	if len(report.Kept) > 0 {
		var names []string
		for _, path := range report.Kept {
			names = append(names, filepath.Base(path))
		}
		rows = append(rows, []string{"still running", strings.Join(names, ", ") + " from " + short(filepath.Dir(report.Kept[0]))})
	}
	rows = append(rows, []string{"shim", short(report.ShimDir) + "; start an agent with `steer exec -- AGENT`"})
	a.printf("%s %s\n", style.good("steer guards"), style.strong(short(r.WorkTree)))
	a.table("  ", rows)
	for _, gap := range report.Gaps {
		a.warn("not protected: " + gap)
	}
	if len(report.Gaps) > 0 {
		return exit(exitNo)
	}
	return nil
}

func (a *app) uninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Restore this repository to how it was",
		Long: "Remove steer's git hooks and this repository's approvals. With the last repository, remove the\n" +
			"installed binary and the shim too. Config files and the audit log stay.",
		Example: "  steer uninstall",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.uninstall() },
	}
}

func (a *app) uninstall() error {
	r, err := workTree()
	if err != nil {
		return err
	}
	if !install.Installed(r.CommonDir) {
		a.printf("steer is not installed in %s.\n", short(r.WorkTree))
		return nil
	}
	if err := engine.Open(a.plugins).Config.Project.Forget(); err != nil {
		return err
	}
	last, err := install.Uninstall(r)
	if err != nil {
		return err
	}
	a.printf("steer no longer guards %s; its hooks are as they were.\n", short(r.WorkTree))
	if last {
		a.printf("That was the last repository, so the installed binary and the shim are gone too.\n")
	}
	return nil
}
