package shell

import "strings"

// IsShell reports whether a program's base name is that of a shell whose language Walk reads.
func IsShell(name string) bool { return listed(" sh bash zsh dash ash ksh mksh rbash ", name) }

// Invocation is how a shell was asked to run.
type Invocation struct {
	Inline   bool     // -c: the first operand is the script, and the rest are $0, $1 and so on
	Stdin    bool     // commands come from standard input
	NoExec   bool     // it only checks syntax, or prints its help or version
	Operands []string // without -c or -s, the first names the script file
}

// ParseInvocation reads the words that follow the name of bash or zsh. -c is a flag like any other:
// the script is the first operand, wherever that comes. Where one of the two shells would refuse
// the words, they are read as the other reads them.
func ParseInvocation(args []string) Invocation {
	var p invocationParser
	for p.args = args; len(p.args) > 0; {
		arg := p.args[0]
		if arg == "" || arg[0] != '-' && arg[0] != '+' {
			break
		}
		p.args = p.args[1:]
		if arg == "-" || arg == "--" {
			break
		}
		switch long := strings.TrimPrefix(arg[1:], "-"); {
		case arg == "--help" || arg == "--version":
			p.informs = true
		case arg[0] == '-' && !p.bundled && listed(" rcfile init-file ", long), arg == "--emulate":
			p.args = p.args[min(1, len(p.args)):]
		case arg[0] == '-' && !p.bundled && listed(" login norc noprofile posix noediting restricted verbose debugger ", long):
		case long != arg[1:]:
			p.option(long, arg[0] == '-')
		default:
			p.bundle(arg[1:], arg[0] == '-')
		}
	}
	p.Operands = p.args
	p.Stdin = !p.Inline && (p.Stdin || len(p.args) == 0)
	p.NoExec = p.informs || p.NoExec && !p.interactive
	return p.Invocation
}

type invocationParser struct {
	Invocation
	args                          []string
	bundled, informs, interactive bool
}

const bashOptions = " allexport braceexpand emacs errexit errtrace functrace hashall histexpand history ignoreeof interactive-comments " +
	"keyword monitor noclobber noexec noglob nolog notify nounset onecmd physical pipefail posix privileged verbose vi xtrace "

func (p *invocationParser) bundle(letters string, on bool) {
	p.bundled = true
	for i, letter := range letters {
		next := ""
		if len(p.args) > 0 {
			next = p.args[0]
		}
		switch letter {
		case 'c':
			p.Inline = true
		case 's':
			p.Stdin = true
		case 'i':
			p.interactive = true
		case 'n':
			p.NoExec = on
		case 'o':
			if attached := letters[i+1:]; attached != "" && !listed(bashOptions, next) { // zsh's -oNAME
				p.option(attached, on)
				return
			}
			p.option(next, on)
			p.args = p.args[min(1, len(p.args)):]
		case 'O': // bash's takes the name of a shopt option, and zsh's takes nothing
			if next != "" && strings.Trim(next, "abcdefghijklmnopqrstuvwxyz_0123456789") == "" {
				p.args = p.args[1:]
			}
		}
	}
}

// option takes a named option, in any of zsh's spellings.
func (p *invocationParser) option(name string, on bool) {
	switch strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", ""), "-", "") {
	case "noexec":
		p.NoExec = on
	case "exec":
		p.NoExec = !on
	case "interactive":
		p.interactive = true
	case "shinstdin", "stdin":
		p.Stdin = on
	}
}

func (c *Command) unwrapShell() {
	inv := ParseInvocation(c.Args[1:])
	n := Nested{Tail: true, zsh: c.Name == "zsh"}
	switch {
	case inv.NoExec:
	case inv.Stdin:
		n.Args = append([]string{c.Name}, inv.Operands...)
		c.readScript("/dev/stdin", n)
	case !inv.Inline:
		n.Args = inv.Operands
		c.readScript(inv.Operands[0], n)
	case len(inv.Operands) > 0 && inv.Operands[0] != "":
		n.Script, n.Args = inv.Operands[0], inv.Operands[1:]
		c.Run(n)
	}
}

// readScript walks text that reaches a shell from the script itself, through a pipe, a here-document or
// a process substitution. Whether a file is worth reading is left to the visitor.
func (c *Command) readScript(word string, n Nested) {
	path := c.Path(word)
	if path != "/dev/stdin" && !Within(path, "/dev/fd") {
		c.ScriptFile = path
		return
	}
	text := c.content(path)
	if file := soleFile(text); file != "" {
		c.ScriptFile = file
		return
	}
	if n.Script, n.consumesStdin = c.w.load(text), true; n.Script != "" {
		c.Run(n)
	}
}
