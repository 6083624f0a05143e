package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/install"
	"github.com/steer/steer/shim"
)

// guardedEnv puts the shim in front of a program's shells, and starts a new session.
func guardedEnv() ([]string, error) {
	env, err := install.ShimEnv()
	return append(env, engine.SessionVar+"="+strings.ToLower(rand.Text())), err
}

func (a *app) execCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "exec -- PROGRAM [ARG...]",
		Short: "Run a program with the shim as its shell",
		Long: "Run a program, usually a coding agent, with the shim first on PATH and as its SHELL.\n" +
			"It needs no install. The exit status is the program's.",
		Example: "  steer exec -- aider\n  steer exec -- bash -c 'git reset --hard'",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, errors.New("name the program to run"))
			}
			return a.exec(args)
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func (a *app) exec(args []string) error {
	env, err := guardedEnv()
	if err != nil {
		return err
	}
	for _, pair := range env { // so that a program called bash is looked up as the shim
		name, value, _ := strings.Cut(pair, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	path, err := exec.LookPath(args[0])
	if err == nil {
		if err = syscall.Exec(path, args, os.Environ()); errors.Is(err, syscall.ENOEXEC) { // a script with no #! line
			err = syscall.Exec("/bin/sh", append([]string{"sh", path}, args[1:]...), os.Environ())
		}
	}
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		err = lookup.Err // without the name again
	}
	fmt.Fprintf(a.stderr, "steer: cannot run %s: %v\n", oneLine(args[0]), oneLine(err.Error()))
	return exit(shim.ExitNoShell)
}

func (a *app) envCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "env",
		Short:   "Print the exports that `steer exec` sets",
		Long:    "Print, for a POSIX shell, the exports that put the shim in front of every shell started from this one.",
		Example: `  eval "$(steer env)"`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			env, err := guardedEnv()
			if err != nil {
				return err
			}
			for _, pair := range env {
				name, value, _ := strings.Cut(pair, "=")
				a.printf("export %s='%s'\n", name, strings.ReplaceAll(value, "'", `'\''`))
			}
			return nil
		},
	}
}
