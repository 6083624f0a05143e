package code

import (
	"maps"
	"path"
	"strings"

	"github.com/steer/steer/engine/shell"
)

// starter describes functions that start a process. Their command is a string for a shell, or else its words.
type starter struct {
	language   Language
	module     string // the prefix of each name
	names      string // between spaces
	skip, take int    // the command is in take arguments after the first skip; with take 0, in all the rest
}

var starters = []starter{
	{Python, "subprocess.", " run call check_call check_output Popen getoutput getstatusoutput ", 0, 1},
	{Python, "os.", " system popen ", 0, 1},
	{Python, "os.", " execv execve execvp execvpe posix_spawn posix_spawnp ", 1, 1},
	{Python, "os.", " execl execle execlp execlpe ", 1, 0},
	{Python, "os.", " spawnv spawnve spawnvp spawnvpe ", 2, 1},
	{Python, "os.", " spawnl spawnle spawnlp spawnlpe ", 2, 0},
	{Python, "asyncio.", " create_subprocess_shell create_subprocess_exec ", 0, 0},
	{Python, "", " pty.spawn pexpect.run pexpect.spawn ", 0, 1},
	{JavaScript, "child_process.", " exec execSync ", 0, 1},
	{JavaScript, "child_process.", " execFile execFileSync spawn spawnSync ", 0, 2},
	{JavaScript, "", " shelljs.exec Bun.spawn Bun.spawnSync execa.execaCommand execa.execaCommandSync ", 0, 1},
	{JavaScript, "", " execa execa.execa execa.execaSync cross-spawn cross-spawn.sync Deno.Command ", 0, 2},
	{Perl, "", " system exec readpipe CORE.system CORE.exec ", 0, 0},
	{Perl, "", " open2 IPC.Open2.open2 ", 2, 0},
	{Perl, "", " open3 IPC.Open3.open3 ", 3, 0},
	{Ruby, "", " system exec spawn Kernel.system Kernel.exec Kernel.spawn Process.spawn Process.exec PTY.spawn ", 0, 0},
	{Ruby, "Open3.", " capture2 capture2e capture3 popen2 popen2e popen3 ", 0, 0},
	{Ruby, "", " IO.popen ", 0, 1},
	{PHP, "", " system exec shell_exec passthru popen proc_open ", 0, 1},
}

// Names, between spaces.
const (
	shellTags    = " $ zx.$ bun.$ Bun.$ execa.$ execa.execa "
	dirChangers  = " os.chdir contextlib.chdir process.chdir chdir Dir.chdir FileUtils.cd FileUtils.chdir shelljs.cd "
	evaluators   = " eval exec Function instance_eval vm.runInThisContext vm.runInNewContext "
	gitLibraries = " git pygit2 dulwich sh plumbum simple-git isomorphic-git nodegit rugged "
	// These give their argument back, as far as starting a process goes.
	transparent = " str String Path pathlib.Path shlex.split Shellwords.split os.fspath os.path.abspath os.path.realpath " +
		"realpath list tuple promisify util.promisify textwrap.dedent shutil.which "
)

func (m *machine) starter(name string) *starter {
	if last := name[strings.LastIndexByte(name, '.')+1:]; listed(" execSync execFileSync spawnSync ", last) && name != "Bun.spawnSync" {
		name = "child_process." + last // nothing else goes by these names
	}
	for i, s := range starters {
		if rest, ok := strings.CutPrefix(name, s.module); ok && s.language == m.Language && listed(s.names, rest) {
			return &starters[i]
		}
	}
	return nil
}

// matters reports whether a call to the named function is one that is followed.
func (m *machine) matters(name string) bool {
	return m.starter(name) != nil || m.functions[name] != nil || listed(dirChangers, name) || listed(" eval open require ", name)
}

func (r *reader) call(callee value, line int, args value) value {
	name, first := callee.name, args.item(0)
	switch s := r.starter(name); {
	case callee.shape != reference:
	case r.functions[name] != nil && (s == nil || r.Language != Python):
		// So that a helper's calls are reported where the command is spelled out.
		if outer := r.line; outer == 0 && len(args.items) > 0 {
			r.line = line
			defer func() { r.line = 0 }()
		}
		r.invoke(r.functions[name], args)
	case s != nil:
		r.spawn(s, name, line, args)
	case listed(dirChangers, name):
		r.changeDir(first.text)
	case name == "open" && r.Language == Perl:
		r.openPipe(line, args)
	case listed(" require import __import__ importlib.import_module ", name):
		r.Opaque = r.Opaque || !shell.Known(first.text)
		return r.module(first.text)
	case name == "getattr" && first.shape == reference && shell.Known(args.item(1).text):
		return referenceTo(first.name + "." + args.item(1).text)
	case listed(evaluators, name) && shell.Known(first.text):
		r.evaluate(first.text, line)
	case listed(evaluators+"getattr send Kernel.send call_user_func ", name), r.Language == PHP && strings.HasPrefix(name, "$") && !strings.Contains(name, "."):
		r.Opaque = true
	default:
		return r.builtin(name, args)
	}
	return unknown()
}

func (r *reader) spawn(s *starter, name string, line int, args value) {
	options := map[string]value{}
	maps.Copy(options, args.named)
	var command []value
	for _, arg := range args.items {
		if arg.shape == object && len(command) >= s.skip {
			maps.Copy(options, arg.named)
		} else {
			command = append(command, arg)
		}
	}
	dir := r.Dir
	if name == "proc_open" && len(args.items) > 3 {
		options["cwd"] = args.items[3]
	}
	for _, key := range []string{"cwd", "chdir"} {
		if option, ok := options[key]; ok && option.shape != object {
			dir = shell.Resolve(dir, option.text)
		}
	}
	if given, ok := options["args"]; ok {
		command = append(command, given)
	}
	command = command[min(s.skip, len(command)):]
	if s.take > 0 {
		command = command[:min(s.take, len(command))]
	}
	if texts := words(command...); len(texts) == 1 && shell.IsShell(path.Base(texts[0])) && options["input"].text != "" {
		command = []value{options["input"]}
	}
	r.start(line, dir, command...)
}

// start records a process. One string alone is a script.
func (m *machine) start(line int, dir string, command ...value) {
	call := Call{Args: words(command...), Dir: dir, Line: line}
	if m.line != 0 {
		call.Line = m.line
	}
	// Perl flattens lists, so there one of a single item is a string too.
	if len(call.Args) == 1 && (command[0].shape != list || m.Language == Perl) || len(call.Args) > 0 && strings.HasPrefix(call.Args[0], "git ") {
		call.Args, call.Script = nil, strings.Join(call.Args, " ")
	}
	if (call.Script != "" || len(call.Args) > 0) && m.spend(len(call.Args)) {
		m.Calls = append(m.Calls, call)
	}
}

// openPipe follows Perl's open(F, "command |") and open(F, "-|", command).
func (m *machine) openPipe(line int, args value) {
	switch mode := strings.TrimSpace(args.item(1).text); {
	case (mode == "-|" || mode == "|-") && len(args.items) > 2:
		m.start(line, m.Dir, args.items[2:]...)
	case strings.HasPrefix(mode, "|") || strings.HasSuffix(mode, "|"):
		m.start(line, m.Dir, stringOf(strings.Trim(mode, "| ")))
	}
}

// changeDir moves the program, or only the block that follows the call.
func (r *reader) changeDir(to string) {
	outer, t := r.Dir, r.peek(0)
	r.Dir = shell.Resolve(outer, to)
	end := t.end
	if r.Language == Python && t.is(" : ") {
		end = r.indentedEnd(r.i)
	} else if r.Language != Ruby || !t.says(" do ") && !t.is(" { ") {
		return
	}
	r.part(r.i+1, end).run()
	r.Dir, r.i = outer, end
}

// builtin gives the result of the functions with which programs put commands and paths together.
func (m *machine) builtin(name string, args value) value {
	first := args.item(0)
	switch {
	case listed(transparent, name):
		return first
	case listed(" os.getcwd process.cwd getcwd Path.cwd pathlib.Path.cwd ", name):
		return stringOf(m.Dir)
	case listed(" os.path.join path.join File.join ", name):
		return stringOf(strings.Join(words(args.items...), "/"))
	case name == "path.resolve":
		dir := m.Dir
		for _, part := range words(args.items...) {
			dir = shell.Resolve(dir, part)
		}
		return stringOf(dir)
	case listed(" os.path.dirname path.dirname File.dirname dirname ", name):
		return method(first, "parent", args)
	case listed(" join implode ", name) && len(args.items) > 1:
		return stringOf(strings.Join(words(args.items[1:]...), first.text))
	case listed(" sprintf format ", name) && len(args.items) > 1:
		return format(first.text, listOf(args.items[1:]...))
	case listed(" shlex.quote escapeshellarg ", name):
		return stringOf(shell.Quote(first.text))
	case listed(" Object.entries Object.values ", name):
		return method(first, strings.TrimPrefix(name, "Object."), args)
	case name == "enumerate" && first.shape == list && len(first.items) <= maxRounds:
		var pairs []value
		for _, item := range first.items {
			pairs = append(pairs, listOf(unknown(), item))
		}
		return listOf(pairs...)
	case name == "dict" && len(args.items) == 0:
		return objectOf(args)
	case name == "array":
		return args
	}
	return unknown()
}

// method gives the result of a method of a string or a list.
func method(v value, name string, args value) value {
	switch first := args.item(0); {
	case listed(" strip trim chomp freeze to_s toString resolve absolute ", name):
		return v
	case name == "split" && (len(args.items) == 0 || first.text == " "):
		return wordsOf(v.text)
	case name == "join" && v.shape == list:
		return stringOf(strings.Join(words(v), first.text))
	case name == "join" && first.shape == list:
		return stringOf(strings.Join(words(first), v.text))
	case listed(" items entries ", name) && v.shape == object:
		return v.pairs()
	case name == "values":
		return v.values()
	case name == "concat":
		return v.plus(first)
	case name == "format":
		return format(v.text, args)
	case name == "parent" && shell.Known(v.text):
		return stringOf(path.Dir(v.text))
	}
	return unknown()
}

// format fills in %s and {} in turn, and {name} from the named arguments. Any other placeholder is unknown.
func format(template string, args value) value {
	items := listOf(args.spread()...)
	var text strings.Builder
	for n := 0; text.Len() <= maxText; n++ {
		start := strings.IndexAny(template, "%{")
		if start < 0 {
			break
		}
		closing := "}"
		if template[start] == '%' {
			closing = "sdr"
		}
		size := strings.IndexAny(template[start:], closing)
		if size < 0 {
			break
		}
		filled, named := args.named[template[start+1:start+size]]
		if size == 1 {
			filled = items.item(n)
		} else if !named {
			filled = unknown()
		}
		text.WriteString(template[:start] + filled.text)
		template = template[start+size+1:]
	}
	return stringOf(text.String() + template)
}
