package scripts

import (
	"path"
	"slices"
	"strings"

	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/scripts/internal/code"
)

// interpreter describes a program that runs code. Lists are separated by spaces.
type interpreter struct {
	names    string // without a version
	language code.Language
	flags    string // those that take a value, and those named below
	inline   string // flags whose value is code
	query    string // flags with which it runs nothing
	endings  string // that it tries on a name which is no file
	style    argv.Style
}

var interpreters = []interpreter{
	{names: "python pythonw pypy ipython", language: code.Python, endings: "/__main__.py .py",
		flags: "c= m= W= X= check-hash-based-pycs= V|version h|help", inline: "c", query: "version help"},
	{names: "node nodejs bun deno tsx ts-node zx", language: code.JavaScript, style: argv.Exact, endings: ".js .ts /index.js /index.ts",
		flags: "e|pe|eval= p|print r|require= import= loader|experimental-loader= input-type= env-file= C|conditions= title= " +
			"config= tsconfig= P|project= O|compiler-options= c|check v|version h|help", inline: "eval", query: "check version help"},
	{names: "perl", language: code.Perl,
		flags: "e|E= I= M? m? i? F? x? C? D? V? c v h", inline: "e", query: "c v h"},
	{names: "ruby jruby", language: code.Ruby,
		flags: "e= r= I= C= E|encoding= F? i? x? W? K? c version h|help", inline: "e", query: "c version help"},
	{names: "php", language: code.PHP,
		flags: "r|B|R|E|run= f|file= d|define= c|php-ini= z= l|syntax-check s w S= v|version h|help", inline: "r", query: "l s w S version help"},
}

func among(list, name string) bool { return name != "" && strings.Contains(" "+list+" ", " "+name+" ") }

func interpreterNamed(name string) *interpreter {
	name = strings.TrimRight(name, "0123456789.")
	if i := slices.IndexFunc(interpreters, func(in interpreter) bool { return among(in.names, name) }); i >= 0 {
		return &interpreters[i]
	}
	return nil
}

// unstated is the language of a file that is run directly, until its first line has been read.
const unstated code.Language = 255

// scriptOf returns the script that a command runs, or nil. It reads no file.
func scriptOf(cmd *shell.Command) *script {
	switch in := interpreterNamed(cmd.Name); {
	case cmd.ScriptFile != "":
		return fileScript(cmd, 0, cmd.ScriptFile, shellArguments(cmd))
	case in != nil:
		return in.script(cmd, cmd.Name, cmd.Args[1:])
	case cmd.Wraps:
	case runByPython(cmd):
		return interpreterNamed("python").script(cmd, "python", cmd.Args)
	case strings.Contains(cmd.Args[0], "/"):
		return fileScript(cmd, unstated, cmd.Args[0], cmd.Args[1:])
	}
	return nil
}

// runByPython reports whether the command is what a tool hands to Python, as in `uv run tools/x.py` and `uv run -`.
func runByPython(cmd *shell.Command) bool {
	return len(cmd.Wrappers) > 0 && among("uv poetry pipenv pdm hatch rye pixi", cmd.Wrappers[len(cmd.Wrappers)-1]) &&
		(cmd.Name == "-" || path.Ext(cmd.Name) == ".py")
}

func shellArguments(cmd *shell.Command) []string {
	inv := shell.ParseInvocation(cmd.Args[1:])
	if inv.Stdin {
		return inv.Operands
	}
	return inv.Operands[min(1, len(inv.Operands)):]
}

func fileScript(cmd *shell.Command, language code.Language, word string, args []string) *script {
	file := cmd.Path(word)
	if !shell.Known(file) {
		return nil
	}
	return &script{language: language, path: file, args: args, name: strings.TrimPrefix(file, cmd.Dir+"/")}
}

func (in *interpreter) script(cmd *shell.Command, name string, args []string) *script {
	spec := argv.Spec{Flags: in.flags, Style: in.style, InOrder: true}
	line := spec.Parse(args)
	sub := ""
	if among("deno bun tsx", name) && among("run eval watch", line.Operand(0)) {
		sub, line = line.Operand(0), spec.Parse(line.Operands[1:])
	}
	// What follows Python's -c or -m is for the code.
	if i := slices.IndexFunc(line.Flags, func(f argv.Flag) bool { return f.Is("c") || f.Is("m") }); i >= 0 && in.language == code.Python {
		line.Flags = line.Flags[:i+1]
	}
	inline := func(text string, args []string) *script {
		return &script{language: in.language, text: text, args: args, name: "the " + name + " code"}
	}
	first, rest := line.Operand(0), line.Operands[min(1, len(line.Operands)):]
	switch module, _ := line.Value("m"); {
	case line.Has(strings.Fields(in.query)...):
		return nil
	case line.Has(in.inline) && in.language == code.PHP:
		return inline("<?php "+strings.Join(line.Values(in.inline), "\n"), line.Operands)
	case line.Has(in.inline):
		return inline(strings.Join(line.Values(in.inline), "\n"), line.Operands)
	case first != "" && (sub == "eval" || line.Has("print")):
		return inline(first, rest)
	case module != "" && in.language == code.Python:
		return fileScript(cmd, in.language, in.entry(cmd, strings.ReplaceAll(module, ".", "/")), line.Operands)
	case line.Has("file"):
		file, _ := line.Value("file")
		return fileScript(cmd, in.language, file, line.Operands)
	case first != "" && first != "-" && first != "/dev/stdin":
		if cmd.Stat(first) != shell.Regular {
			first = in.entry(cmd, first)
		}
		return fileScript(cmd, in.language, first, rest)
	case cmd.StdinFile() != "":
		return fileScript(cmd, in.language, cmd.StdinFile(), rest)
	}
	if text := cmd.Stdin(); text != shell.Unknown {
		return inline(text, rest)
	}
	return nil
}

// entry returns the file that runs when the interpreter is given a directory, or a name without its ending.
func (in *interpreter) entry(cmd *shell.Command, name string) string {
	for ending := range strings.FieldsSeq(in.endings) {
		if cmd.Stat(name+ending) == shell.Regular {
			return name + ending
		}
	}
	return name
}

// languageOf goes by a file's #! line. With none, a shell reads the file. It reports false for any other language.
func languageOf(text string) (code.Language, bool) {
	line, _, _ := strings.Cut(text, "\n")
	command, found := strings.CutPrefix(line, "#!")
	if !found {
		return 0, !strings.Contains(line, "\x00")
	}
	for word := range strings.FieldsSeq(command) {
		name := path.Base(word)
		if in := interpreterNamed(name); in != nil {
			return in.language, true
		}
		if name == "uv" {
			return code.Python, true
		}
		if shell.IsShell(name) {
			return 0, true
		}
	}
	return 0, false
}
