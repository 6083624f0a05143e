package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// listed reports whether name is among the words of list, which starts and ends with a space.
func listed(list, name string) bool {
	return len(name) < 24 && !strings.Contains(name, " ") && strings.Contains(list, " "+name+" ")
}

// reads reports whether a program makes no files.
func reads(name string) bool {
	return listed(" : true false echo print printf set alias trap dirs unsetopt emulate umask pwd cat ls head tail wc grep egrep fgrep rg sort uniq cut tr date sleep wait "+
		"which type command hash shopt setopt basename dirname realpath readlink stat file diff cmp ps du df id whoami "+
		"uname env printenv jq tree find sed awk test [ ", name)
}

// predict fills in what is known about a common program's exit status and output.
func (c *Command) predict() {
	args := c.Args[1:]
	if reads(c.Name) {
		c.Inert()
	}
	switch {
	case c.Name == ":" || c.Name == "true" || c.Name == "false":
		c.Expect(outcomeOf(c.Name != "false"))
		c.Print("")
	case c.Name == "echo" || c.Name == "printf" || c.Name == "pwd":
		c.Expect(Succeeds)
	case listed(" grep egrep fgrep rg cmp diff which type command hash pgrep test [ ", c.Name):
		c.Expect(Either)
	}
	if !c.Captured() {
		return
	}
	last := ""
	if len(args) > 0 {
		last = args[len(args)-1]
	}
	switch c.Name {
	case "echo":
		c.Print(c.echo(args))
	case "print":
		if c.sc.zsh {
			c.Print(c.zshPrint(args))
		}
	case "printf":
		c.Print(c.w.printf(args))
	case "cat":
		c.Print(c.cat(args))
	case "pwd":
		c.Print(c.Dir + "\n")
	case "sleep", "wait", "shopt":
		c.Print("")
	case "which", "command", "type":
		c.Print(Unknown + "/" + last + "\n")
	case "basename", "dirname", "realpath", "readlink":
		if len(args) == 1 || len(args) == 2 && strings.HasPrefix(args[0], "-") {
			c.Print(c.pathPart(last) + "\n")
		}
	}
}

func (c *Command) pathPart(word string) string {
	switch {
	case !Known(word) || hasGlob(word):
		return Unknown
	case c.Name == "basename":
		return path.Base(word)
	case c.Name == "dirname":
		return path.Dir(strings.TrimSuffix(word, "/"))
	}
	if resolved, err := filepath.EvalSymlinks(c.Path(word)); err == nil && (c.Name == "realpath" || len(c.Args) == 3) {
		return resolved
	}
	return Unknown
}

func (c *Command) cat(args []string) string {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return c.sc.stdin
	}
	var out strings.Builder
	for _, arg := range args {
		switch {
		case arg == "-":
			c.w.spend(len(c.sc.stdin))
			out.WriteString(c.sc.stdin)
		case strings.HasPrefix(arg, "-") || c.IsGlob(arg):
			return Unknown
		default:
			text := c.content(c.Path(arg))
			c.w.spend(len(text))
			out.WriteString(text)
		}
	}
	return out.String()
}

func (c *Command) echo(args []string) string {
	flags := ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		flags, args = flags[max(len(flags)-8, 0):]+args[0], args[1:]
	}
	text := strings.Join(args, " ")
	if strings.Contains(flags, "e") || c.sc.zsh && !strings.Contains(flags, "E") {
		text = c.w.printf([]string{"%b", text})
	}
	if strings.Contains(flags, "n") {
		return text
	}
	return text + "\n"
}

func (w *walker) printf(args []string) string {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return ""
	}
	format, rest := args[0], append([]string{}, args[1:]...) // nil would ask Format for escapes only
	var out strings.Builder
	for {
		text, used, err := expand.Format(nil, format, rest)
		w.spend(len(format) + len(text))
		out.WriteString(text)
		if err != nil || out.Len() > MaxScript {
			return Unknown
		}
		if rest = rest[min(used, len(rest)):]; used == 0 || len(rest) == 0 {
			break
		}
	}
	if Known(out.String()) && slices.ContainsFunc(args, unknown) {
		return Unknown
	}
	return out.String()
}
