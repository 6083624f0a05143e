package shell_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/steer/steer/engine/shell"
)

// row is a script, and what is seen of the commands called x in it: once each, in order, joined by "; ".
type row struct{ script, want string }

// seen walks a script in a directory that holds sub/deep and notes.txt, and shows it as "/top".
func seen(t *testing.T, script string, zsh bool, describe func(*shell.Command) string) string {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	check(t, os.MkdirAll(top+"/sub/deep", 0o755))
	check(t, os.WriteFile(top+"/notes.txt", []byte("on disk\n"), 0o644))
	var found []string
	_, err = shell.Walk(script, shell.Options{
		Dir: top, Env: []string{"HOME=" + top + "/sub", "INHERITED=yes"}, Zsh: zsh, Marker: "mark:",
		Visit: func(c *shell.Command) error {
			if text := describe(c); text != "" && !slices.Contains(found, text) {
				found = append(found, text)
			}
			return nil
		},
	})
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.NewReplacer(top, "/top", shell.Unknown, "?").Replace(strings.Join(found, "; "))
}

func ofX(describe func(*shell.Command) string) func(*shell.Command) string {
	return func(c *shell.Command) string {
		if c.Name != "x" {
			return ""
		}
		return describe(c)
	}
}

var arguments = ofX(func(c *shell.Command) string { return strings.Join(c.Args[1:], ",") })

func table(t *testing.T, describe func(*shell.Command) string, rows []row) {
	t.Helper()
	for _, r := range rows {
		if got := seen(t, r.script, false, describe); got != r.want {
			t.Errorf("%s\n got %q\nwant %q", r.script, got, r.want)
		}
	}
}

func TestCommandsAreFound(t *testing.T) {
	table(t, arguments, []row{
		{"x 1 && x 2 || x 3; x 4 | x 5 & x 6", "1; 2; 3; 4; 5; 6"},
		{"false && x 1; exit; x 2", "1; 2"},
		{"echo $(x 1) \"`x 2`\" <(x 3) >(x 4) ${v:-$(x 5)} $(($(x 6))) >$(x 7)", "1; 2; 3; 4; 5; 6; 7"},
		{"[[ $(x 1) ]]; case $(x 2) in $(x 3)) ;; esac; v=$(x 4); a=($(x 5)); a[$(x 6)]=; export e=$(x 7)", "1; 2; 3; 4; 5; 6; 7"},
		{"for i in $(x 1); do :; done; for ((i = $(x 2); ; )); do break; done; cat <<E\n$(x 3)\nE", "1; 2; 3"},
		{"select i in a; do x $i; done; coproc x 2; time -p x 3; time -- x 4; ! x 5", "a; 2; 3; 4; 5"},
		{"!(x 1); if !(x 2); then :; fi; echo @(a|$(x 3))", "1; 2; 3"},
		{"f() { x $1; }; f 1; f 2", "1; 2"},
		{"f() { x $1; f a$1; }; f 1", "1; a1; aa1; ?"},
		{"for i in $(ls); do f() { x 1; }; grep -q a b || f() { x 2; }; done; f", "2; 1"},
		{"f() { x 1; }; bash -c f; export -f f; g() { x 2; }; ssh-agent; bash -c \"$(declare -f g); g; f\"", "2; 1"},
		{"trap 'x 1' EXIT; trap 'x 12' INT; trap -- 'x $v' ERR; v=3", "1; 12; 3"},
		{"alias a='x 1'; a 2", "1,2"},
		{"eval 'x 1'; eval x 2; v='x 3'; eval \"$v\"; eval -- \"eval 'x 4'\"", "1; 2; 3; 4"},
		{`\x 1; 'x' 2; $'\x78' 3; {x,4}; /usr/bin/x 5; ${v:-x} 6; $(which x) 7`, "1; 2; 3; 4; 5; 6; 7"},
		{"command x 1; builtin eval x 2; command -v x 3; exec -a name x 4", "1; 2; 4"},
		{"x 1 # note \\\nx 2", "1; 2"},
		{"x 1\r#; x 2", "1\uFFFD#; 2"},
		{"x 1\r\nx 2\r\n", "1; 2"},
		{"cat <<END\nEN\\\nD\nx 1\nEND", "1"},
	})
}

func TestShellsAreEntered(t *testing.T) {
	table(t, arguments, []row{
		{`sh -c 'x 1'; bash -lc 'x 2'; /bin/zsh -ec 'x 3'; dash -c -- 'x 4'; bash -co pipefail 'x 5'`, "1; 2; 3; 4; 5"},
		{`bash -c 'x $0 "$@"' a b 'c d'`, "a,b,c d"},
		{`bash -n -c 'x 1'; bash script.sh x 2; bash --version`, ""},
		{"echo x 1 | sh; printf 'x %s\\n' 2 3 | bash -s; bash <<<'x 4'; sh <(echo x 5); . <(echo x 6)", "1; 2; 3; 4; 5; 6"},
		{"bash <<E\nx 1\nE\ncat <<'E' | sudo sh\nx 2\nE", "1; 2"},
		{"bash <<E; x 2\nx 1\nE", "1; 2"},
		{"bash <<E & sh <<F; wait\nx 1\nE\nx 2\nF\n", "1; 2"},
		{"echo x 1 >f; sh <f; echo x 2 | tee g >/dev/null; cat g | sh", "1; 2"},
	})
}

func TestWrappersAreSeenThrough(t *testing.T) {
	table(t, arguments, []row{
		{"sudo -u root -E A=1 x 1; doas -u me x 2; su me -c 'x 3'; sudo -l x 4", "1; 2; 3"},
		{"env -i -u B A=1 x 1; env -S 'x 2' 3; env - x 4", "1; 2,3; 4"},
		{"timeout -k 1 5s nice -n 5 nohup setsid stdbuf -oL x -k 1", "-k,1"},
		{"flock f x 1; flock f -c 'x 2'; watch -n 1 'x 3'; script -qc 'x 4' /dev/null", "1; 2; 3; 4"},
		{"uv run --with a x 1; bundle exec x 2; npx -y x@latest 3; pnpm exec x 4; mise exec -- x 5; uv add x 6", "1; 2; 3; 4; 5"},
		{`find . -exec x 1 {} \; -o -execdir x 2 {} +`, "1,?; 2,?"},
		{"ls | xargs x", "?"},
		{`echo '"a b" c\ d e' | xargs x`, "a b,c d,e"},
		{"echo a b c | xargs -n2 x", "a,b; c"},
		{`printf 'a b\nc\n' | xargs -L1 x`, "a,b; c"},
		{`printf 'a b\nc\n' | xargs -I% x -%-`, "-a b-; -c-"},
		{`printf 'a b\0c\0' | xargs -0 x`, "a b,c"},
		{"parallel x -{} ::: a 'b c'; parallel ::: 'x 1'", "-a; -b c; 1"},
	})
}

func TestProseIsNeverACommand(t *testing.T) {
	var rows []row
	for _, script := range []string{
		`echo "x 1; x 2 && x 3"`, `echo 'x 1 $(x 2)'`, "echo x 1", `echo "\$(x 1)"`, "echo \"\\`x 1\\`\"", `grep -rn "x 1" . | head`,
		"# x 1", "echo a # ; x 1", "v='x 1'", "a=(x 1)", "f() { x 1; }", "alias a='x 1'", "which x 1", "man x 1", "[[ x == 1 ]]",
		"git commit -m 'one\nx 1\n'", "git commit -m \"one\nx 1\"", "cat <<E\nx 1\nE", "cat >f <<'E'\n$(x 1) `x 2`\nE", "cat <<E\"N\"D\n$(x 1)\nEND",
		"git commit -m \"$(cat <<'E'\nDon't \"x 1\" :)\nx 2\nE\n)\"", "git commit -m \"$(cat <<'E'\nIt's 5\" wide\nx 2\nE)\"",
		"python3 -c 'x 1'", "python3 - <<E\nx 1\nE", "ssh host 'x 1'", "echo 'x 1' | cat", "echo 'x 1' >run.sh", "bash run.sh <<E\nx 1\nE",
		"bash -c 'echo \"$1\"' sh 'x 1'", "echo x 1 | bash -c cat", "v=$'E\\nx 1'; cat <<E\n$v\nE", "cat <<E\nx 1", "case x in x) ;; esac",
		"git commit -m \"Call `f()` first\nx 1\"", "cat <<E\nCall `f()` or ${ a b\nx 1\nE", "echo \xff 'a\nx 1'", "if then; echo 'a\nx 1'",
		"m[a.b]=1; cat <<'E'\nx 1\nE", "m[a.b]=1; cat <<'E' | wc -l\nx 1\nE", "m[a.b]=1; cat <<A <<B\nx 1\nA\nx 2\nB",
		"for k in 1; do m[a.b]=\"$(cat <<'E'\nIt's 5\" wide\nx 1\nE\n)\"; done",
	} {
		rows = append(rows, row{script, ""})
	}
	table(t, ofX((*shell.Command).String), rows)
}

func TestTextThatDoesNotParseIsSearched(t *testing.T) {
	table(t, arguments, []row{
		{"x 1\nif then\nx 2", "1; 2"},
		{"x 1; echo 'open", "1"},
		{"x 1 \"open", "1,open"},
		{"x 1\n)\nx 2\nfi\nx 3", "1; 2; 3"},
		{"if true; then x 1", "1"},
		{"((x 1); x 2)", "1; 2"},
		{`echo "$((x 1) | x 2)"; x 3`, "1; 2; 3"},
		{"echo $((1 $op 2)); x 1; echo $(( )); x 2", "1; 2"},
		{"m[a.b]=1; x 1; m[a b]=$(x 2)", "1; 2"},
		{"! ! x 1; time ! x 2; a=(1) x 3; echo ${v~~}; x 4", "1; 2; 3; 4"},
		{"x \"$(cat <<E\ntext\nE)\" 1; x 2", "text,1; 2"},
		{"x -m \"Call `f()` first\" 1", "-m,Call `f()` first,1"},
		{"echo \xff\xfe; x 1", "1"},
		{"cat <<$E\ntext\n$E\nx 1", "1"},
		{"v=1\nm[a.b]=2\nx $v", "1"},
		{"m[a.b]=1; bash <<E\nx 1\nE", "1"},
		{"m[a.b]=1; cat <<E | bash; echo x 2 | sh\nx 1\nE", "1; 2"},
		{"m[a.b]=1; ls | while read f; do x 1; done", "1"},
		{strings.Repeat("fi\n", 100) + "x 1", "1"},
	})
}

func TestWords(t *testing.T) {
	table(t, arguments, []row{
		{`v='a b'; x $v "$v" ${v% *} ${#v} ${u:-d} $u "$INHERITED" ~/f`, "a,b,a b,a,3,d,yes,/top/sub/f"},
		{`v=$(date); x "a$v" "${v%.*}" "${v:+set}" $RANDOM`, "a?,?,?,?"},
		{`x "$(pwd)" "$(cat notes.txt)" "$(<notes.txt)" "$(basename a/b)" "$(echo a >&2)" *.txt`, "/top,on disk,on disk,b,,*.txt"},
		{`a=(1 '2 3'); a+=(4); x "${a[@]}"; a=0; x "${a[@]}"; a[1]=5; x "${a[0]}"`, "1,2 3,4; 0,2 3,4; ?"},
		{`set -- a b; shift 3; x $1; shift; x $1 $#`, "a; b,1"},
		{`f() { x "$2"; }; f "$(date)" a; f $(date) b`, "a; ?"},
		{`old=$IFS; v='a,b c'; IFS=,; x $v; IFS=$old; x $v`, "a,b c; a,b,c"},
		{`v=1; export v=2 u=$v; x $v $u`, "2,1"},
		{`v=1; f() { local v=2; x $v; }; f; x $v; (v=3); v=4 true; echo | v=5; x $v`, "2; 1"},
		{`v=1; bash -c 'x "$v" a'; export v; bash -c 'x "$v" b'; export -n INHERITED; bash -c 'x "$INHERITED" c'`, ",a; 1,b; ,c"},
		{`v=1; if grep -q a f; then v=2; fi; x $v`, "2; 1"},
		{`v=1; u=$(grep a f) && v=2; x $v`, "2; 1"},
		{`v=1; make && v=2; x $v`, "2"},
		{`v=1; set -o pipefail; grep -q a f | cat && v=2; x $v`, "2; 1"},
		{`n=1; ((n++)); x $n; m=1; let "m += 1"; x a$m; read r; x b$r`, "?; a?; b?"},
		{`source ./env.sh || source notes.txt; x "a$UNSET"`, "a?"},
		{`v=; [ -n "$v" ] && x "$v"/f`, "?/f"},
		{`for i in a b; do x $i; done; for i in {1..5000}; do x n$i; done`, "a; b; n?"},
		{`case a in a) v=1 ;;& b) v=2 ;;& *) x $v ;; esac`, "1"},
	})
}

func TestDirectory(t *testing.T) {
	table(t, ofX(func(c *shell.Command) string { return c.Dir }), []row{
		{"cd sub && x; cd deep; x; cd ../..; x", "/top/sub; /top/sub/deep; /top"},
		{"(cd sub); cd sub | cat; echo $(cd sub); bash -c 'cd sub'; cd sub & x", "/top"},
		{"f() { cd sub; }; f; x; eval cd deep; x", "/top/sub; /top/sub/deep"},
		{"cd missing; cd missing/../sub; x", "/top"},
		{"mkdir -p new/er; cd new/er; x", "/top/new/er"},
		{"git clone url new; cd new; x", "/top/new"},
		{"cd; x; cd -; x", "/top/sub; /top"},
		{"pushd sub; pushd deep; popd; x; popd; x", "/top/sub; /top"},
		{`cd "$(ls)"; x; cd /; x`, "?; /"},
		{"cd s*; x", "?"},
		{"grep -q a f && cd sub; x", "/top/sub; /top"},
		{"cd sub || exit; x", "/top/sub"},
		{"env -C sub x; sudo -D sub/deep x; x", "/top/sub; /top/sub/deep; /top"},
	})
}

func TestFiles(t *testing.T) {
	table(t, ofX(func(c *shell.Command) string { return "<" + c.ReadFile(c.Args[1]) + ">" }), []row{
		{"x notes.txt; echo new >notes.txt; x notes.txt; echo more >>notes.txt; x notes.txt", "<on disk\n>; <new\n>; <new\nmore\n>"},
		{`echo "$(cat notes.txt)!" >notes.txt; x notes.txt`, "<on disk!\n>"},
		{"cat >f <<-E\n\t$INHERITED\n\tE\nx f", "<yes\n>"},
		{"cp notes.txt f; rm notes.txt; x f; x notes.txt", "<on disk\n>; <?>"},
		{"sed -i s/a/b/ *.txt; x notes.txt", "<?>"},
		{"date >notes.txt; x notes.txt", "<?>"},
		{"f=$(mktemp); printf a >$f; x $f", "<a>"},
		{`f=$(mktemp); g=$(mktemp); printf a >$f; eval "printf b >$g"; x $f; x $g`, "<a>; <b>"},
		{"echo a >sub/f; rm -r sub; x sub/f", "<?>"},
	})
	table(t, func(c *shell.Command) string { return strings.Join(c.Writes, ",") }, []row{
		{"x >a 2>>b </dev/null >/dev/null 2>&1", "/top/a,/top/b"},
		{"mv notes.txt sub; curl -o out url; sed s/a/b/ f", "/top/sub/notes.txt,/top/notes.txt; /top/out"},
		{"rm s*/d*; rm 'n*'", "/top/s*/d*,/top/sub/deep; /top/n*"},
	})
}

func TestCircumstances(t *testing.T) {
	table(t, ofX(func(c *shell.Command) string {
		facts := slices.Concat(c.Args[1:], c.Wrappers, c.Comments)
		for _, fact := range []struct {
			name  string
			holds bool
		}{{"background", c.Background}, {"redirected", c.Redirected}, {"glob", c.IsGlob(c.Args[1])}, {"ruled out", c.RuledOut()}, {"A", c.Getenv("A") != ""}} {
			if fact.holds {
				facts = append(facts, fact.name)
			}
		}
		return strings.Join(facts, ",")
	}), []row{
		{"sudo timeout 1 bash -c 'x 1'", "1,sudo,timeout,bash"},
		{"x 1 & x 2 >f; { x 3; } >/dev/null & x 4 2>f; exec >f; x 5", "1,background; 2,redirected; 3,background,redirected; 4; 5,redirected"},
		{`x a*; x 'b*'; x c\?; v='d*'; x "$v"; v='e*'; x $v; sudo x "f*"`, "a*,glob; b*; c?; d*; e*,glob; f*,sudo"},
		{"false && x 1 | x 2; x 3", "1,ruled out; 2,ruled out; 3"},
		{"A=1; x 1; A=1 x 2; env A=1 x 3; export A; x 4; env -u A x 5", "1; 2,A; 3,env,A; 4,A; 5,env"},
		{"x 1 # mark: a\n# other\n# mark: b", "1, mark: a, mark: b"},
		{"# mark: a\nx 1; cat <<E # mark: b\n# mark: c\nE", "1, mark: a, mark: b"},
		{"x '# mark: a'; eval 'x 2 # mark: b'; x 3", "# mark: a; 2, mark: b; 3"},
		{"x 1 # mark: a\nfi", "1, mark: a"},
	})
}

func TestVisitorErrorEndsTheWalk(t *testing.T) {
	stop, visits := errors.New("stop"), 0
	_, err := shell.Walk("f() { (a; b); }; f; c", shell.Options{Visit: func(*shell.Command) error { visits++; return stop }})
	if !errors.Is(err, stop) || visits != 1 {
		t.Errorf("got %v after %d visits, want the visitor's error after one", err, visits)
	}
}
