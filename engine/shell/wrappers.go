package shell

import (
	"slices"
	"strings"

	"github.com/steer/steer/engine/argv"
)

// wrapper describes a program that runs the command in its operands.
type wrapper struct {
	names  string // between spaces
	sub    string // the subcommands that make it a wrapper, between spaces; "" if it always is one
	bins   string // programs that it runs when they are named in place of a subcommand, between spaces
	flags  string // those that take a value, and those named below
	skip   int    // operands before the command
	dir    string // the flag that changes directory
	script string // the flag whose value is a script
	query  string // flags with which it runs nothing
	env    bool   // NAME=VALUE may come before the command
	joined bool   // the operands are joined into a script
	npm    bool   // the command is a package, perhaps with a version
	loose  bool   // its exit status is not the command's
}

var wrappers = []wrapper{
	{names: " sudo ", env: true, dir: "chdir", query: "list validate edit",
		flags: "u|user= g|group= h|host= p|prompt= C|close-from= D|chdir= R|chroot= r|role= t|type= T|command-timeout= U|other-user= l|list v|validate e|edit"},
	{names: " doas ", flags: "u= C="},
	{names: " su runuser ", flags: "c|command= s|shell= g|group= G|supp-group= u|user=", script: "command"},
	{names: " env genv ", flags: "u|unset= C|chdir= S|split-string= P= a|argv0= i|ignore-environment", dir: "chdir", env: true},
	{names: " cross-env ", env: true},
	{names: " timeout gtimeout ", flags: "s|signal= k|kill-after=", skip: 1},
	{names: " nice ", flags: "n|adjustment="},
	{names: " ionice ", flags: "c|class= n|classdata= p|pid=", query: "pid"},
	{names: " chrt taskset ", flags: "p|pid", skip: 1, query: "pid"},
	{names: " nohup setsid chronic unbuffer busybox toybox eatmydata fakeroot valgrind proxychains corepack "},
	{names: " stdbuf gstdbuf ", flags: "i|input= o|output= e|error="},
	{names: " time gtime ", flags: "f|format= o|output="},
	{names: " caffeinate ", flags: "t= w="},
	{names: " strace ltrace ", flags: "o|output= e= p= s= u= E= P= a= b= I= X="},
	{names: " xvfb-run ", flags: "n|server-num= s|server-args= e|error-file= f|auth-file= p= w|wait="},
	{names: " flock ", flags: "w|timeout= E|conflict-exit-code= c|command=", skip: 1, script: "command"},
	{names: " script ", flags: "c|command= t= T= O= I= B=", skip: 1, script: "command", loose: true},
	{names: " watch ", flags: "n|interval= d|differences?", joined: true, loose: true},
	{names: " entr ", loose: true},
	{names: " dotenv ", flags: "e= v= f|file="},
	{names: " direnv ", sub: " exec ", skip: 1},
	{names: " uv poetry pipenv pdm hatch rye pixi ", sub: " run ", flags: "with= p|python= project= directory= extra= group= env-file= e|environment=", dir: "directory"},
	{names: " uvx ", flags: "from= w|with= p|python= directory= env-file= index=", dir: "directory", npm: true},
	{names: " pipx ", sub: " run ", flags: "spec= python="},
	{names: " conda mamba micromamba ", sub: " run ", flags: "n|name= p|prefix= cwd=", dir: "cwd"},
	{names: " bundle rbenv pyenv asdf ", sub: " exec "},
	{names: " npx bunx pnpx ", flags: "p|package= c|call= w|workspace=", script: "call", npm: true},
	{names: " npm pnpm yarn bun ", sub: " exec x dlx ", bins: " node tsx ts-node zx concurrently cross-env dotenv ", flags: "package= c|call= w|workspace= F|filter= C|dir|prefix|cwd=", script: "call", npm: true},
}

// unwrap finds what a wrapper, a shell, xargs or find would run.
func (c *Command) unwrap() {
	switch {
	case IsShell(c.Name):
		c.unwrapShell()
	case c.Name == "xargs" || c.Name == "gxargs":
		c.unwrapXargs()
	case c.Name == "parallel":
		c.unwrapParallel()
	case c.Name == "find" || c.Name == "gfind":
		c.unwrapFind()
	case c.Name == "concurrently":
		c.unwrapConcurrently()
	case c.Name == "mise" && len(c.Args) > 1 && (c.Args[1] == "exec" || c.Args[1] == "x"):
		if i := slices.Index(c.Args, "--"); i > 0 && i+1 < len(c.Args) {
			c.Run(Nested{Args: c.Args[i+1:], Tail: true})
		}
	default:
		name := " " + c.Name + " "
		for i := range wrappers {
			if strings.Contains(wrappers[i].names, name) {
				wrappers[i].unwrap(c)
				break
			}
		}
	}
}

func (w *wrapper) unwrap(c *Command) {
	spec := argv.Spec{Flags: w.flags, InOrder: true}
	line := spec.Parse(c.Args[1:])
	words, skip := line.Operands, w.skip
	if c.Name == "uv" && line.Operand(0) == "tool" && line.Operand(1) == "run" {
		c.Run(Nested{Args: append([]string{"uvx"}, words[2:]...), Tail: true})
		return
	}
	if c.Name == "yarn" && line.Operand(0) == "run" && listed(w.bins, line.Operand(1)) {
		words = words[1:]
	} else if w.sub != "" && !listed(w.bins, line.Operand(0)) {
		if !listed(w.sub, line.Operand(0)) {
			return
		}
		line = spec.Parse(words[1:])
		words = line.Operands
	}
	if c.Name == "su" || c.Name == "runuser" && !line.Has("user") {
		skip = len(words)
		line = (&argv.Spec{Flags: w.flags}).Parse(c.Args[1:])
	} else if w.script != "" && skip > 0 && len(words) > skip && !line.Has(w.script) { // flock FILE -c SCRIPT
		line = spec.Parse(words[skip:])
		words, skip = line.Operands, 0
	}
	if line.Has(strings.Fields(w.query)...) || line.Has("help", "version") {
		return
	}

	detached := c.Name == "setsid" && line.Has("f", "fork")
	n := Nested{Tail: !w.loose && (!detached || line.Has("w", "wait")), background: detached}
	// A duration of zero switches the timeout off.
	n.timed = listed(" timeout gtimeout ", c.Name) && strings.Trim(line.Operand(0), "0.smhd") != ""
	n.Dir, _ = line.Value(w.dir)
	words = words[min(skip, len(words)):]
	if w.env {
		words = takeEnv(&n, line, words)
	}
	if w.npm && len(words) > 0 && strings.LastIndexByte(words[0], '@') > 0 {
		words = append([]string{words[0][:strings.LastIndexByte(words[0], '@')]}, words[1:]...)
	}
	script, hasScript := line.Value(w.script)
	split, hasSplit := line.Value("split-string")
	switch {
	case hasScript:
		n.Script = script
	case hasSplit:
		n.Script, n.Args = split+` "$@"`, append([]string{c.Name}, words...)
	case w.joined:
		n.Script = strings.Join(words, " ")
	case len(words) == 0 && (c.Name == "su" || c.Name == "sudo" && line.Has("s", "i")):
		n.Args = []string{"sh"}
	default:
		n.Args = words
	}
	if n.Script != "" || len(n.Args) > 0 {
		c.Run(n)
	}
}

func takeEnv(n *Nested, line *argv.Line, words []string) []string {
	if len(words) > 0 && words[0] == "-" {
		n.Env, words = []string{""}, words[1:]
	}
	if line.Has("ignore-environment") {
		n.Env = []string{""}
	}
	n.Env = append(n.Env, line.Values("unset")...)
	for len(words) > 0 && strings.Contains(words[0], "=") {
		n.Env, words = append(n.Env, words[0]), words[1:]
	}
	return words
}

// unwrapConcurrently runs each operand as a script. With -k the first to end stops the others.
func (c *Command) unwrapConcurrently() {
	const flags = "n|names= c|prefix-colors= p|prefix= s|success= m|max-processes= t|timestamp-format= hide= k|kill-others h|help"
	line := (&argv.Spec{Style: argv.Exact, Flags: flags}).Parse(c.Args[1:])
	if line.Has("help") {
		return
	}
	for _, script := range line.Operands {
		if manager, name, ok := strings.Cut(script, ":"); ok && listed(" npm yarn pnpm bun ", manager) {
			script = manager + " run " + name
		}
		c.Run(Nested{Script: script, timed: line.Has("kill-others")})
	}
}

func (c *Command) unwrapFind() {
	for args := c.Args[1:]; len(args) > 0; args = args[1:] {
		if !listed(" -exec -execdir -ok -okdir ", args[0]) {
			continue
		}
		n := Nested{}
		if strings.HasSuffix(args[0], "dir") {
			n.Dir = Unknown
		}
		for len(args) > 1 && args[1] != ";" && (args[1] != "+" || args[0] != "{}") {
			args = args[1:]
			n.Args = append(n.Args, strings.ReplaceAll(args[0], "{}", Unknown))
		}
		if len(n.Args) > 0 {
			c.loose = c.loose || len(args) > 1 && args[1] == "+"
			c.Run(n)
		}
	}
}
