// Package cli is the steer program. It can be imported, so that a custom binary can add plugins of its own.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	_ "github.com/steer/steer/cmd/internal/stack" // saves time at start-up
	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/defaults"
	"github.com/steer/steer/githubplugin"
	"github.com/steer/steer/gitplugin"
	"github.com/steer/steer/gitplugin/scripts"
	"github.com/steer/steer/hooks"
	"github.com/steer/steer/shim"
)

// Exit statuses of every command. The shim has its own.
const (
	exitOK    = 0
	exitNo    = 1 // blocked, failed or not protected
	exitError = 2 // bad usage, a broken config, or a fault
)

// exit ends a command with a status and no further message.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// shipped lists the plugins of the stock binary, in the order that their rules are tried.
func shipped() []engine.Plugin {
	return slices.Concat(
		[]engine.Plugin{defaults.Plugin(), gitplugin.Plugin(), githubplugin.Plugin(), scripts.Plugin(), hooks.Plugin()},
		gitplugin.Packs(),
		githubplugin.Packs(),
	)
}

// Main runs steer with the shipped plugins and any others, and returns the exit status.
// Called by the name bash or zsh, it is the shim.
func Main(extra ...engine.Plugin) int {
	plugins := func() []engine.Plugin { return append(shipped(), extra...) }
	if shim.Shell(os.Args[0]) != "" {
		return shim.Run(os.Args, plugins, os.Stderr)
	}
	a := &app{plugins: plugins(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return a.run(os.Args[1:])
}

// app is what every command works with.
type app struct {
	plugins        []engine.Plugin
	stdin          io.Reader
	stdout, stderr io.Writer
	lostOutput     error // why printf failed, if it did
}

func (a *app) run(args []string) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprint(a.stderr, engine.Failure(cause).Message(engine.GitLayer, "Nothing was let through"))
			status = exitError
		}
	}()
	var err error
	// Git and agents run their hooks all the time, so those do without building the command tree.
	switch {
	case len(args) > 0 && args[0] == "git-hook":
		err = a.gitHook(args[1:])
	case len(args) > 0 && args[0] == shim.HookCommand:
		err = a.agentHook(args[1:])
	default:
		root := a.root()
		root.SetArgs(args)
		err = cmp.Or(root.Execute(), a.lostOutput)
	}
	if status, ok := errors.AsType[exit](err); ok || err == nil {
		return int(status)
	}
	fmt.Fprintln(a.stderr, styled(a.stderr).bad("steer:"), engine.Printable(err.Error()))
	return exitError
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "steer",
		Short: "Guard a repository that people and coding agents share",
		Long: "steer judges an agent's shell commands before they run, and people's commits and pushes in git hooks.\n" +
			"One set of rules serves both.",
		Example:       "  steer install\n  steer check 'git push --force'\n  steer exec -- my-agent",
		Version:       versionString(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(usageError)
	root.SetVersionTemplate("steer {{.Version}}\n")
	group := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, cmd := range commands {
			if cmd.GroupID = id; cmd.Args != nil {
				cmd.Args = showingUsage(cmd.Args)
			}
			root.AddCommand(cmd)
		}
	}
	group("setup", "Set up:",
		a.installCommand(),
		a.uninstallCommand(),
		a.execCommand(),
		a.envCommand(),
		a.runCommand(),
	)
	group("config", "Write rules:",
		a.initCommand(),
		a.trustCommand(),
		a.testCommand(),
		a.importCommand(),
	)
	group("inspect", "Look into:",
		a.checkCommand(),
		a.explainCommand(),
		a.rulesCommand(),
		a.logCommand(),
		a.doctorCommand(),
	)
	root.AddCommand(a.versionCommand())
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics makes cobra's own commands fail on a word they do not know. Left alone they print help and
// succeed, so that a mistyped `steer completion SHELL >FILE` would save that help as the script.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = func(cmd *cobra.Command, _ []string) error {
				return usageError(cmd, errors.New("name the shell: bash, zsh, fish or powershell"))
			}
		}
	}
}

// showingUsage replaces cobra's count of arguments with the arguments that the command takes.
func showingUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) == nil {
			return nil
		}
		cause := "an argument is missing"
		if len(args) > 0 {
			cause = fmt.Sprintf("unexpected argument %q", args[len(args)-1])
		}
		return usageError(cmd, fmt.Errorf("%s; the usage is `%s`", cause, cmd.UseLine()))
	}
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
}

// open returns the engine, or every mistake in the config as one error.
func (a *app) open() (*engine.Engine, error) {
	e := engine.OpenThorough(a.plugins)
	if e.Problems != nil {
		return nil, fmt.Errorf("the config has %s:\n%w", count(len(e.Problems), "mistake"), e.Problems)
	}
	for _, warning := range e.Warnings {
		a.warn(warning.Error())
	}
	return e, nil
}
