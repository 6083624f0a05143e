package cli

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
)

//go:embed starter.yaml
var starter string

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Write a starter config",
		Long:    "Write a short, commented .steer.yaml at the root of the repository. An existing config is left alone.",
		Example: "  steer init && $EDITOR .steer.yaml && steer trust",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			r, err := workTree()
			if err != nil {
				return err
			}
			if existing := engine.Open(a.plugins).Config.Current(); existing != nil {
				return fmt.Errorf("%s already exists; edit it, or remove it first", existing.Path)
			}
			if err := os.WriteFile(filepath.Join(r.WorkTree, ".steer.yaml"), []byte(starter), 0o644); err != nil {
				return err
			}
			a.printf("Wrote .steer.yaml. Edit it, check it with `steer test`, then approve it with `steer trust`.\n")
			return nil
		},
	}
}
