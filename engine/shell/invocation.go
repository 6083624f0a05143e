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

// ParseInvocation reads the words that follow a shell's name. -c is a flag like any other:
// the script is the first operand, wherever that comes.
func ParseInvocation(args []string) Invocation {
	var inv Invocation
	for len(args) > 0 {
		arg := args[0]
		if arg == "" || arg[0] != '-' && arg[0] != '+' {
			break
		}
		if args = args[1:]; arg == "-" || arg == "--" {
			break
		}
		values := 0
		switch long := strings.TrimLeft(arg, "-"); {
		case listed(" rcfile init-file emulate ", long):
			values = 1
		case listed(" help version ", long):
			inv.NoExec = true
		case strings.HasPrefix(arg, "--"), listed(" login norc noprofile posix noediting restricted verbose debugger ", long):
		default:
			inv.Inline = inv.Inline || strings.Contains(arg, "c")
			inv.Stdin = inv.Stdin || strings.Contains(arg, "s")
			if strings.Contains(arg, "n") {
				inv.NoExec = arg[0] == '-'
			}
			if strings.Contains(arg, "i") || arg[0] == '+' && strings.Contains(arg, "o") { // both can undo -n
				inv.NoExec = false
			}
			values = strings.Count(arg, "o") + strings.Count(arg, "O")
		}
		args = args[min(values, len(args)):]
	}
	inv.Operands = args
	inv.Stdin = !inv.Inline && (inv.Stdin || len(args) == 0)
	return inv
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
	if parts := strings.Split(text, onDisk); len(parts) == 3 && parts[0]+parts[2] == "" {
		c.ScriptFile = parts[1]
		return
	}
	if n.Script, n.consumesStdin = c.w.load(text), true; n.Script != "" {
		c.Run(n)
	}
}
