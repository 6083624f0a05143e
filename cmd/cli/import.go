package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/steer/steer/cmd/internal/convert"
	"github.com/steer/steer/engine"
)

func (a *app) importCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Convert another tool's config",
		Long: "Convert lefthook's config, husky's scripts with their lint-staged config, or pi-steering's JSON rules,\n" +
			"and add the result to .steer.yaml, keeping what is there.\n" +
			"Whatever cannot be carried over is listed. The result needs `steer trust`.",
		Example: "  steer import lefthook.yml\n  steer import .husky\n  steer import --dry-run .pi/steering.json",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.importFile(args[0], dryRun) },
	}
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "print the new config instead of writing it")
	return cmd
}

func (a *app) importFile(path string, dryRun bool) error {
	r, err := workTree()
	if err != nil {
		return err
	}
	e := engine.Open(a.plugins)
	result, err := convert.File(filepath.Clean(path), e)
	if err != nil {
		return err
	}
	target, existing := filepath.Join(r.WorkTree, ".steer.yaml"), e.Config.Current()
	if existing != nil {
		target = existing.Path
	}
	text, err := result.Into(existing)
	if err != nil {
		return err
	}
	for _, left := range result.Left {
		a.warn("not carried over: " + left)
	}
	if dryRun {
		a.printf("%s", text)
		return nil
	}
	if !result.Changed {
		a.printf("Nothing was added to %s.\n", filepath.Base(target))
		return nil
	}
	if err := convert.Save(target, text); err != nil {
		return err
	}
	added := count(result.Count, result.Noun)
	if result.Count == 0 {
		added = "settings"
	}
	a.printf("Added %s to %s. Review it, then approve it with `steer trust`.\n", added, filepath.Base(target))
	if result.Advice != "" {
		a.printf("%s\n", result.Advice)
	}
	if problems := engine.OpenThorough(a.plugins).Config.Current().Problems(); problems != nil {
		return fmt.Errorf("the result has %s to fix first:\n%w", count(len(problems), "mistake"), problems)
	}
	return nil
}
