package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/gitplugin/repo"
	"github.com/steer/steer/hooks"
	"github.com/steer/steer/install"
	"github.com/steer/steer/shim/agent"
)

func (a *app) installCommand() *cobra.Command {
	var names []string
	var noAgents, global bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Guard this repository",
		Long: "Install git hooks for this repository and all its work trees, wire the coding agents found on PATH,\n" +
			"and approve the repository's config. Existing hooks keep running and no tracked file changes.\n" +
			"It never prompts. Run it again to upgrade or repair.",
		Example: "  cd my-project && steer install\n  steer install --agent claude --global",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var agents []agent.Agent
			var err error
			if noAgents && names != nil {
				return usageError(cmd, errors.New("give --agent or --no-agents, not both"))
			}
			if !noAgents {
				if agents, err = pickAgents(names); err != nil {
					return usageError(cmd, err)
				}
			}
			return a.install(agents, global)
		},
	}
	cmd.Flags().StringSliceVar(&names, "agent", nil, "wire only the agent `NAME`, on PATH or not: "+agentNames())
	cmd.Flags().BoolVar(&noAgents, "no-agents", false, "leave coding agents' settings alone")
	cmd.Flags().BoolVar(&global, "global", false, "guard wired agents in every directory; this needs no repository")
	return cmd
}

func agentNames() string {
	var names []string
	for _, known := range agent.All() {
		names = append(names, known.Name)
	}
	return strings.Join(names, ", ")
}

// pickAgents returns the agents named, or else those that are on PATH or wired already.
func pickAgents(names []string) ([]agent.Agent, error) {
	if names == nil {
		return slices.DeleteFunc(agent.All(), func(a agent.Agent) bool { return !install.Found(a) && !install.Wired(a) }), nil
	}
	var agents []agent.Agent
	for _, name := range names {
		named, ok := agent.Named(name)
		if !ok {
			return nil, fmt.Errorf("cannot wire %q: steer knows %s; start any other agent with `steer exec -- AGENT`", name, agentNames())
		}
		agents = append(agents, named)
	}
	return agents, nil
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

func (a *app) install(agents []agent.Agent, global bool) error {
	r, err := workTree()
	if err != nil && global {
		defer install.Lock()()
		report, err := install.Machine()
		if err != nil {
			return err
		}
		return a.wire(agents, true, "", report, nil)
	}
	if err != nil {
		return err
	}
	e := engine.OpenThorough(a.plugins)
	if e.Config.Current() != nil {
		if e, err = a.approve(e); err != nil {
			return fmt.Errorf("nothing was installed: %w", err)
		}
	} else if !e.Config.Missing && e.Problems == nil {
		_ = e.Config.Approve() // with no file it only caches the user's own config, which works without
	}
	defer install.Lock()()
	report, err := install.Install(r, neededHooks(e))
	if err != nil {
		return err
	}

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
	return a.wire(agents, global, r.WorkTree, report, rows)
}

// wire finishes an install, and prints what it came to. Root is "" outside a repository.
func (a *app) wire(agents []agent.Agent, global bool, root string, report *install.Report, rows [][]string) error {
	if global {
		if err := install.SetGlobal(true); err != nil {
			return err
		}
	}
	style := styled(a.stdout)
	for _, one := range agents {
		if err := install.Wire(one); err != nil {
			report.Gaps = append(report.Gaps, fmt.Sprintf("%s: %v; repair that and run `steer install` again", one.Title, err))
		} else if gap := install.AgentGap(one, root); gap != nil {
			rows = append(rows, []string{one.Title, style.warn("not guarded yet: ") + gap.Problem}, []string{"", "to finish, " + oneLine(gap.Fix)})
		} else {
			rows = append(rows, []string{one.Title, "wired in " + short(one.File()) + ", from its next start"})
		}
		if friction := install.Friction(one); friction != nil {
			a.warn(one.Title + ": " + friction.Problem + "; " + friction.Fix)
		}
	}
	rows = append(rows, []string{"shim", short(report.ShimDir) + "; start any other agent with `steer exec -- AGENT`"})
	guarded := short(root)
	if install.Global() {
		guarded = strings.TrimPrefix(guarded+", and wired agents everywhere", ", and ")
	}
	a.printf("%s %s\n", style.good("steer guards"), style.strong(guarded))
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
	var global, prune bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Restore this repository to how it was",
		Long: "Remove steer's git hooks and this repository's approvals. With the last repository, remove the\n" +
			"agents' wiring, the installed binary and the shim too. Config files and the audit log stay.",
		Example: "  steer uninstall\n  steer uninstall --global",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if global || prune {
				return a.uninstallShared(global, prune)
			}
			return a.uninstall()
		},
	}
	cmd.Flags().BoolVar(&global, "global", false, "undo a global install, and leave repositories as they are")
	cmd.Flags().BoolVar(&prune, "prune", false, "forget deleted repositories, and leave the others as they are")
	return cmd
}

const released = "the agents' wiring, the installed binary and the shim are gone too. Restart any agent that is running.\n"

// uninstallShared ends what keeps the wiring and the binary in place, other than a repository that is there.
func (a *app) uninstallShared(global, prune bool) error {
	defer install.Lock()()
	if global {
		if err := install.SetGlobal(false); err != nil {
			return err
		}
		a.printf("Agents are guarded only in repositories where steer is installed.\n")
	}
	if prune {
		_, lost := install.Repositories()
		for _, dir := range lost {
			if err := install.Unregister(dir); err != nil {
				return err
			}
		}
		a.printf("Repositories forgotten: %d.\n", len(lost))
	}
	last, err := install.Release()
	if err != nil {
		return err
	}
	if last {
		a.printf("No repository is left, so " + released)
	} else {
		a.printKept()
	}
	return nil
}

// printKept says what still needs the wiring and the binary.
func (a *app) printKept() {
	if install.Global() {
		a.printf("Wired agents are still guarded everywhere; `steer uninstall --global` ends that.\n")
	}
	present, lost := install.Repositories()
	for _, dir := range present {
		a.printf("steer is still installed in %s.\n", short(strings.TrimSuffix(dir, "/.git")))
	}
	for _, dir := range lost {
		a.printf("steer was installed in %s, which is gone.\n", short(strings.TrimSuffix(dir, "/.git")))
	}
	if len(lost) > 0 {
		a.printf("The binary and the wiring stay. Run `steer install` in a repository that was moved, then `steer uninstall --prune` to forget the deleted.\n")
	}
}

func (a *app) uninstall() error {
	r, err := workTree()
	if err != nil {
		return err
	}
	if !install.Traces(r) {
		a.printf("steer is not installed in %s.\n", short(r.WorkTree))
		return nil
	}
	defer install.Lock()()
	if err := engine.Open(a.plugins).Config.Project.Forget(); err != nil {
		return err
	}
	hooks.Forget(r)
	last, err := install.Uninstall(r)
	if err != nil {
		return err
	}
	a.printf("steer no longer guards %s; its hooks are as they were.\n", short(r.WorkTree))
	if last {
		a.printf("That was the last repository, so " + released)
	} else {
		a.printKept()
	}
	return nil
}
