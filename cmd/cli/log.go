package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine/journal"
	"github.com/steer/steer/gitplugin/repo"
)

func (a *app) logCommand() *cobra.Command {
	var asJSON, here bool
	var limit uint
	cmd := &cobra.Command{
		Use:     "log",
		Short:   "Show blocks, overrides and skips",
		Long:    "Show the audit log, oldest first: every block, override and skip, and every check that could not be made.",
		Example: "  steer log -n 10\n  steer log --here --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			records, err := journal.Audit.Read()
			if err != nil {
				return err
			}
			if here {
				r, err := repo.Here()
				if err != nil {
					return fmt.Errorf("%w; leave out --here", err)
				}
				records = slices.DeleteFunc(records, func(record journal.Record) bool { return record.Repo != r.WorkTree })
			}
			if limit > 0 && limit < uint(len(records)) {
				records = records[uint(len(records))-limit:]
			}
			if asJSON {
				return printJSON(a.stdout, append([]journal.Record{}, records...))
			}
			a.printLog(records)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the records as a JSON array")
	cmd.Flags().BoolVar(&here, "here", false, "only records from this work tree")
	cmd.Flags().UintVarP(&limit, "last", "n", 0, "only the last `N` records")
	return cmd
}

// maxLogged keeps a long commit message from burying the other rows. The JSON has all of it.
const maxLogged = 100

func (a *app) printLog(records []journal.Record) {
	if len(records) == 0 {
		a.printf("Nothing has been blocked, overridden or skipped.\n")
	}
	style := styled(a.stdout)
	var rows [][]string
	for _, r := range records {
		kind, detail := style.warn(oneLine(string(r.Kind))), oneLine(r.Command)
		if letters := []rune(detail); len(letters) > maxLogged {
			detail = string(letters[:maxLogged]) + "…"
		}
		if r.Kind == journal.Block {
			kind = style.bad(string(r.Kind))
		} else if r.Reason != "" {
			detail = oneLine(detail + " (" + r.Reason + ")")
		}
		rows = append(rows, []string{
			style.faint(r.Time.Local().Format(time.DateTime)), kind, oneLine(r.Rule), oneLine(r.Via), style.faint(oneLine(short(r.Repo))), detail,
		})
	}
	a.table("", rows)
}
