package code

import (
	"fmt"
	"strings"
	"testing"

	"github.com/steer/steer/engine/shell"
)

// A case's want lists the calls, joined by "; ": a script as it is and words in brackets, then "@" and the
// directory unless that is /app. "?" is unknown text, and a last item "opaque" stands for Result.Opaque.
type scanCase struct{ text, want string }

func describe(result Result) string {
	var items []string
	for _, call := range result.Calls {
		item := call.Script
		if call.Args != nil {
			item = "[" + strings.Join(call.Args, ",") + "]"
		}
		if call.Dir != "/app" {
			item += " @" + call.Dir
		}
		items = append(items, strings.ReplaceAll(item, shell.Unknown, "?"))
	}
	if result.Opaque {
		items = append(items, "opaque")
	}
	return strings.Join(items, "; ")
}

var cases = map[Language][]scanCase{
	Python: {
		{`import os; os.system("git push")`, "git push"},
		{`subprocess.run(['git', "push"], check=True)`, "[git,push]"},
		{`subprocess.Popen(("git", "push",))`, "[git,push]"},
		{`subprocess.run(args=["git", "push"], cwd="../lib")`, "[git,push] @/lib"},
		{`subprocess.run("git push", shell=True, cwd=None)`, "git push"},
		{`subprocess.run(["git", "push"], cwd=where)`, "[git,push] @?"},
		{`subprocess.run(["git", "push"], cwd=Path(__file__).resolve().parent.parent)`, "[git,push]"},
		{`subprocess.run(["git", "push"], cwd=os.path.join(os.getcwd(), "pkg"))`, "[git,push] @/app/pkg"},
		{`import subprocess as sp, os; sp.call("git push".split())`, "[git,push]"},
		{"from subprocess import (\n  PIPE,\n  run as go,\n)\ngo(shlex.split('git push'))", "git push"},
		{"from os import *\nsystem('git push')", "git push"},
		{`__import__("os").system("git push")`, "git push"},
		{`getattr(os, "sys" + "tem")("git push")`, "git push"},
		{`os.execvp("git", ["git", "push"])`, "[git,push]"},
		{`os.execlp("git", "git", "push")`, "[git,push]"},
		{`os.spawnlp(os.P_WAIT, "git", "git", "push")`, "[git,push]"},
		{`await asyncio.create_subprocess_exec("git", "push")`, "[git,push]"},
		{`print(os.popen(r'git push').read())`, "git push"},
		{`os.system(b"\x67it push")`, "git push"},
		{"os.system('''\ngit add .\ngit push''')", "\ngit add .\ngit push"},
		{"os.system('git '\n          'push')", "git push"},
		{"\uFEFFimport os\r\nos.system('git push')\r\n", "git push"},
		{`exec("import os; os.system('git push')")`, "git push"},
		{`if os.system("git push") != 0: raise SystemExit`, "git push"},
		{`b = "dev"; os.system(f"git push origin {b}")`, "git push origin dev"},
		{`b: str = "dev"; os.system("git push %s %s" % ("origin", b))`, "git push origin dev"},
		{`os.system("git push {} {b}".format("origin", b="dev"))`, "git push origin dev"},
		{`os.system(" ".join(["git", "push"]))`, "git push"},
		{"cmd = ['git']\ncmd.append('push')\ncmd += ['origin']\nsubprocess.run(cmd + ['dev'])", "[git,push,origin,dev]"},
		{"cmd = ['git', 'push']\ncmd[1] = 'status'\nsubprocess.run(cmd)", "?"},
		{`b = "main" if x else "dev"; os.system("git push origin " + b)`, "git push origin ?"},
		{`subprocess.run(["git", "push", "main" if x else "dev"])`, "[git,push,?]"},
		{`os.system("git push origin " + sys.argv[1])`, "git push origin ?"},
		{"b = 'main'\nfor b in branches:\n  os.system('git push origin ' + b)", "git push origin ?"},
		{"for c in ['git add .', 'git push']:\n  os.system(c)", "git add .; git push"},
		{`[os.system(c) for c in ("git add .", "git push")]`, "git add .; git push"},
		{"for b in ('a', 'b'):\n  subprocess.run(['git', 'push', b])\nos.system('git gc')", "[git,push,a]; [git,push,b]; git gc"},
		{"for a in [['add', '.'], ['push']]: subprocess.run(['git', *a])", "[git,add,.]; [git,push]"},
		{"for n, (why, c) in enumerate([('a', 'git add .'), ('b', 'git push')]):\n  os.system(c)", "git add .; git push"},
		{"steps = {'z': 'git add .', 'a': 'git push'}\nfor why, c in steps.items():\n  os.system(c)", "git add .; git push"},
		{"for step in [('a', 'git add .'), ('b', 'git push')]:\n  os.system(step[1])", "git add .; git push"},
		{"cmd = ['git']\nfor w in ['push', 'origin']:\n  cmd.append(w)\nsubprocess.run(cmd)", "[git,push,origin]"},
		{`remote, b = "origin", "dev"; subprocess.run(["git", "push", remote, b])`, "[git,push,origin,dev]"},
		{"b = 'main'\nb, rest = pick()\nos.system('git push origin ' + b)", "git push origin ?"},
		{"b = 'dev'\nlog(\n  b, end=''\n)\nos.system('git push origin ' + b)", "git push origin dev"},
		{`o = dict(cwd="x"); subprocess.run(["git", "push"], **{**o, "check": True})`, "[git,push] @/app/x"},
		{`import shutil; subprocess.run([shutil.which("git"), "push"])`, "[git,push]"},
		{`subprocess.run(["sh"], input="git push", text=True)`, "git push"},
		{"def sh(cmd, cwd=None):\n  subprocess.run(cmd, shell=True, cwd=cwd)\nsh('git add .')\nsh('git push', cwd='x')", "git add .; git push @/app/x"},
		{"def git(*args, **kw):\n  return subprocess.run(['git', *args], **kw)\ngit('push', 'origin', cwd='x')", "[git,push,origin] @/app/x"},
		{"def run(c):\n  subprocess.run(c)\ndef main() -> None:\n  run(['git', 'push'])\nif __name__ == '__main__':\n  main()", "[git,push]"},
		{"class A:\n  def go(self, b):\n    os.system('git push origin ' + b)\nA().go('dev')", "git push origin dev"},
		{"def go():\n  os.system('git push')\nThread(target=go).start()", "git push"},
		{"@click.command()\ndef go():\n  os.system('git push')", "git push"},
		{`go = lambda c, cwd=None: subprocess.run(c, shell=True); go("git add ."); go("git push")`, "git add .; git push"},
		{"b = 'main'\ntry:\n  b = 'dev'\nfinally: os.system('git push origin ' + b)", "git push origin dev"},
		{"def go():\n  go()\n  os.system('git push')\ngo()", "git push"},
		{"os.chdir('a')\nwith contextlib.chdir('b'):\n  os.system('x')\nos.system('y')", "x @/app/a/b; y @/app/a"},

		{`print("os.system('git push')")`, ""},
		{`# os.system("git push")`, ""},
		{"'''Usage:\nos.system(\"git push\")\n'''", ""},
		{`print(f"{{os.system('git push')}}")`, ""},
		{`self.assertTrue(blocked("git push")); runner.run("git push")`, ""},
		{`mock.run.assert_called_with(["git", "push"])`, ""},
		{"def system(c):\n  print(c)\nsystem('git push')", ""},
		{"def test_push():\n  subprocess.run(['git', 'push'])", "opaque"},
		{`exec(base64.b64decode(blob))`, "opaque"},
		{`from git import Repo; Repo().remote().push()`, "opaque"},
	},
	JavaScript: {
		{`require("child_process").execSync("git push")`, "git push"},
		{`child_process.exec('git push', (err, out) => console.log(out))`, "git push"},
		{`const cp = require("node:child_process"); cp.spawnSync("git", ["push"], {stdio: "inherit", cwd: "x"})`, "[git,push] @/app/x"},
		{"const {exec: go, spawn} = require('child_process')\ngo('git add .')\nspawn('git push', {shell: true})", "git add .; git push"},
		{`import {execFile as f} from "node:child_process"; f("git", ["push"], () => {})`, "[git,push]"},
		{`import * as cp from "child_process"; cp["exec"]("git push")`, "git push"},
		{`const {exec} = await import("child_process"); await util.promisify(exec)("git push")`, "git push"},
		{`import("child_process").then(m => m.execSync("git push"))`, "git push"},
		{"const b: string = 'dev'; execSync(`git push origin ${b}`)", "git push origin dev"},
		{"execSync(`git push origin ${process.argv[2]}`)", "git push origin ?"},
		{`const cwd = path.join(__dirname, "x"); execSync("git push", {cwd})`, "git push @/app/bin/x"},
		{`process.chdir("/srv"); execSync(["git", "push"].join(" "))`, "git push @/srv"},
		{"const sh = (c) => execSync(c, {stdio: 'inherit'})\nsh('git add .')\nsh('git push')", "git add .; git push"},
		{`git("push"); function git(...a) { return execFileSync("git", [...a]) }`, "[git,push]"},
		{`(async () => { try { execSync("git push") } catch (e) {} })()`, "git push"},
		{`for (const c of ["git add .", "git push"]) execSync(c)`, "git add .; git push"},
		{`["git add .", "git push"].forEach((c) => execSync(c))`, "git add .; git push"},
		{`for (const [why, c] of Object.entries({z: "git add .", a: "git push"})) { execSync(c) }`, "git add .; git push"},
		{`[{c: "git add ."}, {c: "git push"}].forEach(({c}, i) => { execSync(c) })`, "git add .; git push"},
		{`const sh = c => execSync("git " + c); ["add .", "push"].forEach(sh)`, "git add .; git push"},
		{`const c = "git push"; for (const c in ["git add ."]) execSync(c)`, "?"},
		{`for (let i = 0; i < 1; i++) execSync("git push")`, "git push"},
		{`const [c, ...a] = "git push origin".split(" "); child_process.spawnSync(c, a)`, "[git,push,origin]"},
		{`const o = {cwd: "x"}; execSync("git push", {...o, stdio: "inherit"})`, "git push @/app/x"},
		{`new Deno.Command("git", {args: ["push"], cwd: "x"}).outputSync()`, "[git,push] @/app/x"},
		{"import {$} from 'zx'\nawait $`git push`", "git push"},
		{`const quote = /['"]/; execSync("git push")`, "git push"},
		{`const half = n / 2; execSync("git push"); m / 2`, "git push"},

		{"console.log(`git push`)", ""},
		{"// execSync('git push')\n/* execSync('git push') */", ""},
		{`/git (push)/.exec("git push"); pattern.exec("git push")`, ""},
		{`expect(check('execSync("git push")')).toBe(false)`, ""},
		{`function unused() { execSync("git push") }`, "opaque"},
		{`require("simple-git")().push("origin", "main")`, "opaque"},
		{`cp[name]("git push")`, "opaque"},
	},
	Perl: {
		{`system("git", "push")`, "[git,push]"},
		{`system "git push" or die "failed"`, "git push"},
		{`exec 'git', 'push';`, "[git,push]"},
		{`system qw(git push)`, "[git,push]"},
		{`system(q{git push}) == 0 or die`, "git push"},
		{"my $out = `git push`; print qx(git add .)", "git push; git add ."},
		{`my $b = "dev"; system("git push origin $b")`, "git push origin dev"},
		{`system("git push origin $ARGV[0]")`, "git push origin ?"},
		{`my @c = ("git"); push @c, "push"; system(@c); system("@c")`, "[git,push]; git push"},
		{`open(my $f, "-|", "git", "push"); open F, "git add . |";`, "[git,push]; git add ."},
		{`for my $c ("add .", "push") { system "git $c" }`, "git add .; git push"},
		{`use IPC::Open3; waitpid open3(undef, undef, undef, "git", "push"), 0`, "[git,push]"},
		{`chdir "x"; system "git " . "push"`, "git push @/app/x"},
		{`sub run { my ($c) = @_; system($c) } run("git push");`, "git push"},
		{`sub git { system("git", @_) } git "push";`, "[git,push]"},
		{"system(<<'END');\ngit push\nEND\n", "git push\n"},
		{`$x //= 'a/b'; $x =~ s,[/'],,; system("git push")`, "git push"},
		{`$n = $#list; s/'/"/g; system("git push")`, "git push"},

		{`print "system('git push')"; # system("git push")`, ""},
		{"s/`git push`/`git pull`/g; m{`git push`}", ""},
		{"print if /`git push`/", ""},
		{"print <<EOT;\nRun `git push`.\nEOT\n", ""},
		{"=pod\n\n`git push`\n\n=cut\n__END__\n`git push`", ""},
	},
	Ruby: {
		{"`git push`", "git push"},
		{`%x(git push)`, "git push"},
		{`system "git", "push", chdir: "x"`, "[git,push] @/app/x"},
		{`system({"A" => "1"}, "git push", :chdir => "x")`, "git push @/app/x"},
		{`system(*%w[git push]) or abort`, "[git,push]"},
		{`Open3.capture2("git", "push"); IO.popen(["git", "add"], "r")`, "[git,push]; [git,add]"},
		{"b = 'dev'\nKernel.system \"git push origin #{b}\"", "git push origin dev"},
		{"Dir.chdir('x') do\n  if a\n    system 'a'\n  end\n  system 'b' if b\nend\nsystem 'c'", "a @/app/x; b @/app/x; c"},
		{"def sh(c)\n  system(c)\nend\nsh 'git push'", "git push"},
		{"def go\n  `git push`\nend\ngo", "git push"},
		{`["git add .", "git push"].each { |c| system c }`, "git add .; git push"},
		{"{a: 'add .', b: 'push'}.each do |why, c|\n  system \"git #{c}\"\nend", "git add .; git push"},
		{"for c in %w[fetch push]\n  system 'git', c\nend", "[git,fetch]; [git,push]"},
		{"def one = 1\nx = [?/, ?']\nr = /\n  '\n/x\nsystem %(git push)", "git push"},
		{"system <<~SH\n  git push\nSH\n", "  git push\n"},

		{"puts 'Run `git push`' # `git push`", ""},
		{"puts <<~TEXT\n  Run `git push`.\nTEXT\n", ""},
		{"=begin\n`git push`\n=end\n", ""},
		{"line =~ /`git push`/", ""},
		{"def unused\n  `git push`\nend", "opaque"},
	},
	PHP: {
		{`<?php shell_exec("git push");`, "git push"},
		{"<?php echo `git push`;", "git push"},
		{`<?php exec('git push', $out, $status);`, "git push"},
		{`<?php $b = 'dev'; \passthru("git push origin {$b} " . escapeshellarg($b));`, "git push origin dev 'dev'"},
		{`<?php proc_open(['git', 'push'], [], $pipes, 'x');`, "[git,push] @/app/x"},
		{`<?php function sh(string $c): void { system($c); } sh("git push");`, "git push"},
		{`<?php foreach (['a' => 'add .', 'b' => 'push'] as $why => $c) { system("git $c"); }`, "git add .; git push"},
		{"<?php system(<<<SH\ngit push\nSH);", "git push\n"},

		{"Run `git push` <?php // system('git push');\n# `git push`\n?> `git push`", ""},
		{`<?php $db->exec("git push"); echo "system('git push')";`, ""},
		{`<?php $f("git push");`, "opaque"},
	},
}

func TestScan(t *testing.T) {
	for language, table := range cases {
		for _, c := range table {
			result := Scan(Source{Language: language, Text: c.text, Dir: "/app", File: "/app/bin/tool"})
			if got := describe(result); got != c.want || result.Cut {
				t.Errorf("%s\n got %q (cut: %v)\nwant %q", c.text, got, result.Cut, c.want)
			}
		}
	}
}

func TestLineIsWhereTheCommandIsSpelled(t *testing.T) {
	text := "'''two\nlines'''\ndef sh(c):\n  os.system(c)\ndef main():\n  os.system('a')\n  sh('b')\nmain()\n"
	calls := Scan(Source{Language: Python, Text: text, Dir: "/app"}).Calls
	if len(calls) != 2 || calls[0].Line != 6 || calls[1].Line != 7 {
		t.Errorf("got %+v, want lines 6 and 7", calls)
	}
}

func TestHostileTextIsCutShort(t *testing.T) {
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "def f%d():\n  f%d()\n  f%[2]d()\n  subprocess.PIPE\n", i, i+1)
	}
	for name, text := range map[string]string{
		"nesting":  strings.Repeat("(", 100_000),
		"calls":    strings.Repeat("os.system('x')\n", 10_000),
		"doubling": doubling.String() + "f0()",
		"eval":     "s = 'eval(s)'\neval(s)",
	} {
		if !Scan(Source{Language: Python, Text: text, Dir: "/app"}).Cut {
			t.Errorf("%s: the scan was not cut", name)
		}
	}
}

func TestLongLoopsLeaveRoomForWhatFollows(t *testing.T) {
	text := "l = [" + strings.Repeat("'x',", maxRounds) + "]\nfor a in l:\n for b in l:\n  for c in l:\n   %s\nos.system('git push')"
	for _, body := range []string{"print(c)", "os.system(c)"} {
		result := Scan(Source{Language: Python, Text: fmt.Sprintf(text, body), Dir: "/app"})
		if result.Cut || !strings.HasSuffix(describe(result), "git push") {
			t.Errorf("%s: the last call was not reached (cut: %v)", body, result.Cut)
		}
	}
}

func FuzzScan(f *testing.F) {
	for language, table := range cases {
		for _, c := range table {
			f.Add(uint8(language-1), c.text)
		}
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		for _, call := range Scan(Source{Language: Language(language%5 + 1), Text: text, Dir: "/app"}).Calls {
			if (call.Script == "") == (len(call.Args) == 0) || call.Dir == "" || call.Line < 1 || call.Line > strings.Count(text, "\n")+1 {
				t.Errorf("malformed call %+v", call)
			}
		}
	})
}
