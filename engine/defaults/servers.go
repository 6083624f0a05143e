package defaults

import (
	"path"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/shell"
)

// boundedVar tells the shim of a nested shell that an outer command has already put its servers under a timeout
// or in the background.
const boundedVar = "STEER_BOUNDED"

// tool describes a program that can keep running.
type tool struct {
	names   []string
	flags   string   // those that take a value
	watch   []string // flags that keep it running
	serves  []string // subcommands that do
	always  bool     // it keeps running unless the subcommand is one of oneShot
	oneShot []string
	once    []string // flags that make it return whatever else is said
	runs    []string // subcommands that name a package script; "" where the script may come first
}

var tools = []tool{
	{names: []string{"npm"}, flags: "prefix= C= w= workspace= loglevel= registry= userconfig= cache= script-shell=", serves: []string{"start", "restart"}, runs: []string{"run", "run-script"}},
	{names: []string{"yarn"}, flags: "cwd= from= include= exclude= j= jobs=", runs: []string{"", "run"}},
	{names: []string{"pnpm"}, flags: "F= filter= C= dir= reporter= loglevel= workspace-concurrency=", runs: []string{"", "run", "run-script"}},
	{names: []string{"bun"}, flags: "cwd= F= filter= env-file=", watch: []string{"watch", "hot"}, runs: []string{"", "run"}},
	{names: []string{"deno"}, flags: "cwd= c= config= f= filter=", watch: []string{"watch", "watch-hmr"}, serves: []string{"serve"}, runs: []string{"task"}},
	{names: []string{"webpack", "webpack-cli"}, flags: "c= config= config-name= mode= env= entry= o= output-path=", watch: []string{"watch", "w"}, serves: []string{"serve", "server", "s", "watch", "w"}},
	{names: []string{"jest"}, flags: "t= testNamePattern=", watch: []string{"watch", "watchAll", "watch-all"}},
	{names: []string{"vitest"}, flags: "t= testNamePattern= c= config= r= root= dir= project=", watch: []string{"watch", "w"}, serves: []string{"watch", "dev"}, once: []string{"run"}},
	{names: []string{"node", "ts-node"}, watch: []string{"watch"}},
	{names: []string{"tsx"}, watch: []string{"watch"}, serves: []string{"watch"}},
	{names: []string{"tsc"}, watch: []string{"watch", "w"}},
	{names: []string{"nodemon", "webpack-dev-server"}, flags: "x= exec=", always: true},
	{names: []string{"vite"}, flags: "c= config= m= mode= base= l= logLevel= port= outDir= configLoader=", watch: []string{"watch", "w"}, always: true, oneShot: []string{"build", "optimize"}},
	{names: []string{"astro"}, flags: "root= config= port= site= base=", watch: []string{"watch"}, serves: []string{"dev", "preview"}},
	{names: []string{"next"}, flags: "p= port= H= hostname=", serves: []string{"", "dev", "start"}},
	{names: []string{"nuxt", "nuxi"}, flags: "cwd= p= port=", serves: []string{"dev", "preview", "start"}},
	{names: []string{"turbo"}, flags: "F= filter= cwd= concurrency=", serves: []string{"watch"}, once: []string{"dry", "dry-run", "graph"}, runs: []string{"", "run"}},
}

func neverReturns(a *engine.Action) engine.Truth {
	cmd := a.Command
	if cmd == nil || cmd.Wraps || !keepsRunning(cmd.Name, cmd.Args[1:]) {
		return engine.False
	}
	if !cmd.Timed && (!cmd.Background || !cmd.Redirected) && !a.Check.Background && a.Check.Getenv(boundedVar) == "" {
		return engine.True
	}
	if a.Check.Background || slices.ContainsFunc(cmd.Wrappers, shell.IsShell) {
		a.Check.Carry(boundedVar, "1")
	}
	return engine.False
}

func keepsRunning(name string, args []string) bool {
	if name == "node" && len(args) > 0 && strings.Contains(args[0], "node_modules/") {
		return keepsRunning(strings.TrimSuffix(path.Base(args[0]), path.Ext(args[0])), args[1:])
	}
	i := slices.IndexFunc(tools, func(t tool) bool { return slices.Contains(t.names, name) })
	if i < 0 {
		return false
	}
	t := &tools[i]
	own := args
	if end := slices.Index(args, "--"); end >= 0 { // the rest is for the script
		own = args[:end]
	}
	if watches(own, t.once) {
		return false
	}
	if t.runs != nil {
		return t.runsScript(args)
	}
	line := (&argv.Spec{Style: argv.Exact, Flags: t.flags}).Parse(args)
	switch sub := line.Operand(0); {
	case asksForHelp(args) || !shell.Known(sub):
		return false
	case watches(args, t.watch) || slices.Contains(t.serves, sub):
		return true
	default:
		return t.always && !slices.Contains(t.oneShot, sub)
	}
}

// runsScript judges a package manager by the name of the script, or by the tool that it runs in place of one.
func (t *tool) runsScript(args []string) bool {
	spec := argv.Spec{Style: argv.Exact, Flags: t.flags, InOrder: true}
	line := spec.Parse(args)
	// yarn workspace NAME ..., yarn workspaces foreach ..., yarn workspaces run ...
	if line.Operand(0) == "workspace" && len(line.Operands) > 2 || line.Operand(0) == "workspaces" && line.Operand(1) == "foreach" {
		line = spec.Parse(line.Operands[2:])
	} else if line.Operand(0) == "workspaces" && line.Operand(1) == "run" {
		line = spec.Parse(line.Operands[1:])
	}
	sub := line.Operand(0)
	if sub == "" || asksForHelp(args) {
		return false
	}
	if slices.Contains(t.serves, sub) || watches(args, t.watch) {
		return true
	}
	if slices.Contains(t.runs, sub) {
		line = spec.Parse(line.Operands[1:])
	} else if !slices.Contains(t.runs, "") && sub != "test" && sub != "t" {
		return false
	}
	if len(line.Operands) == 0 {
		return false
	}
	script, rest := line.Operands[0], line.Operands[1:]
	return isServerScript(script) || watches(rest, []string{"watch", "watchAll", "watch-all"}) || t.runs[0] == "" && keepsRunning(script, rest)
}

func isServerScript(name string) bool {
	return slices.Contains([]string{"dev", "start", "serve", "watch", "preview", "start:dev", "dev:server"}, name) ||
		strings.HasPrefix(name, "watch:") || strings.HasSuffix(name, ":watch")
}

// asksForHelp reports whether a tool only prints its help or version. Before a value, -h names a host.
func asksForHelp(args []string) bool {
	for i, arg := range args {
		last := i+1 == len(args) || strings.HasPrefix(args[i+1], "-")
		if arg == "--help" || arg == "--version" || arg == "-v" || arg == "-h" && last {
			return true
		}
	}
	return false
}

// watches reports whether the last mention of any of the flags switches it on. `--watch false` does not.
func watches(args, flags []string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool {
		on := false
		for i, arg := range args {
			name, value, attached := strings.Cut(strings.TrimLeft(arg, "-"), "=")
			if !attached && i+1 < len(args) {
				value = args[i+1]
			}
			if strings.HasPrefix(arg, "-") && strings.TrimPrefix(name, "no-") == flag {
				on = name == flag && value != "false"
			}
		}
		return on
	})
}
