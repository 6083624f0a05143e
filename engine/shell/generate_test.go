package shell_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// generator writes random scripts from the templates below. They end, stay inside $ROOT, and remove nothing.
//
// In a template, ‹x› stands for a generated part; see generator.part.
type generator struct {
	*rand.Rand
	serial    int
	functions int // how many may be called: a body calls only earlier ones, so none recurses
	inLoop    bool
	inFunc    bool
}

var (
	literals = []string{"one", "two", "-f", "--long=x", "'p q'", `"r s"`, `t\ u`, "''", `"it's"`, `$'v\tw'`, "k,l", "d/e.txt", `'$a'`, `"#"`, "é"}

	words = []string{
		"‹lit›", "‹lit›", "‹lit›", `"$‹var›"`, `"$‹var›"`, "$‹var›", `"x${‹var›}y"`, `"${‹var›:-‹n›}"`, `"${‹var›:+set}"`,
		`"${‹var›-unset}"`, `"${‹var›%o*}"`, `"${‹var›#?}"`, `"${‹var›/o/0}"`, `"${#‹var›}"`, `"${‹var›:=dflt}"`,
		`"$1"`, `"${2:-}"`, `"$@"`, `"$*"`, `"$#"`, `"${list[@]}"`, `"${list[1]}"`, `"${#list[@]}"`, `"$list"`,
		"x{1,2}", "{1..3}", "~", "~/x", `"$PWD"`, `"$(pwd)"`, `"$(echo ‹word›)"`, "\"`echo ‹n›`\"", `"$(printf '%s-' ‹word› ‹word›)"`,
		`"$(say ‹id›)"`, `"$(‹call›; echo out)"`, `"$(cd ‹dir› && pwd)"`, `"$(basename "$PWD")"`, "$((1 + 2))", "$((n += 1))", `"$n"`,
		`"$(cat "$ROOT/note")"`, `"$(<"$ROOT/note")"`, `"$( ‹list› )"`, `"${‹var›:-$(say ‹id›)}"`,
	}

	dirs = []string{`"$ROOT"`, `"$ROOT/a"`, `"$ROOT/a/b"`, `"$ROOT/c d"`, "a", "b", "./a/", "a/b/..", "missing", "~", "missing/..", "a b"}

	conditions = []string{
		"maybe ‹id›", "maybe ‹id›", "! maybe ‹id›", "true", "false", `[ -n "$‹var›" ]`, `[ "$‹var›" = one ]`, `[[ $‹var› == t* ]]`,
		`[[ -z $‹var› || $# -gt 1 ]]`, "test -d a", "cd ‹dir›", "(( n > 1 ))", "maybe ‹id› && maybe ‹id›", "(exit 1)", "maybe ‹id› | maybe ‹id›",
		"‹var›=$(maybe ‹id›)", "eval 'maybe ‹id›'", "bash -c 'maybe ‹id›'", "env maybe ‹id›",
	}

	simple = []string{
		"‹call›", "‹call›", "‹call›", "‹call›", "‹call›", "‹call›", "‹wrap› ‹call›", "‹wrap› ‹wrap› ‹call›", "‹fn›", "‹fn›", "‹jump›",
		"‹var›=‹word›", "‹var›=‹word›", "‹var›=‹lit›", "‹var›+=‹lit›", "export ‹var›=‹lit›", "export ‹var›", "export -n ‹var›", "unset ‹var›",
		`export a=‹lit› b="$a"`, "declare ‹var›=‹word›", "‹var›=‹lit› ‹call›", "‹var›=‹lit› ‹fn›", `printf -v ‹var› '%s.' ‹word›`,
		"read -r ‹var› <<<‹lit›", "list=(‹word› ‹word›)", "list+=(‹lit›)", "list[1]=‹lit›", "list=‹lit›", "unset 'list[0]'", "declare -a list=(‹lit› ‹lit›)",
		"set -- ‹word› ‹word›", "shift", "shift 2", "((n++))", "let n+=2", "n=‹n›", "set -a", "set -o pipefail",
		"cd ‹dir›", "cd ‹dir›", "pushd ‹dir› >/dev/null", "popd >/dev/null", "cd - >/dev/null", "builtin cd ‹dir›", "cd -- ‹dir›",
		"{ p=rec; $p ‹id› ‹word›; }", `{ p="rec ‹id› z"; $p; }`, `{ q=(rec ‹id› ‹word›); "${q[@]}"; }`, `\rec ‹id›`, `r"e"c ‹id›`, "{rec,‹id›}",
		`"$ROOT/bin/rec" ‹id›`, "command ‹call›", "time ‹call›", "$(echo rec) ‹id›", "‹call› 2>&1", ">/dev/null ‹call›",
		`{ old=$IFS; IFS=,; rec ‹id› $‹var›; IFS=$old; }`,
		"echo ‹word› ‹word› | xargs rec ‹id›", `printf '%s\n' one 'p q' two | xargs ‹xargs› rec ‹id› {}`, `echo '"p q" r\ s' | xargs rec ‹id›`,
		`printf '%s\0' one 'p q' | xargs -0 -n1 rec ‹id›`, "say ‹id› | xargs -I% rec ‹id› x%",
		`find "$ROOT/a" -name b -exec rec ‹id› {} \;`, `find "$ROOT/a" -type d -exec rec ‹id› ‹lit› {} +`, `find "$ROOT/a" -name b -execdir rec ‹id› ';'`,
		"echo 'rec 0 prose' >/dev/null", `: "rec 0; rec 0"`,
	}

	compound = []string{
		"‹cond› && ‹stmt›", "‹cond› || ‹stmt›", "‹cond› && ‹stmt› || ‹call›", "‹call› && ‹stmt›", "‹sub› | ‹sub›", "‹call› |& ‹sub›",
		"( ‹child› )", "{ ‹list›; }", "{ ‹list›; } >/dev/null", "{ ‹sub› & wait; }", "{ !( ‹call› ); }", "cat <( ‹child› ) >/dev/null",
		"if ‹cond›; then ‹list›; fi", "if ‹cond›; then ‹list›; else ‹list›; fi", "if ‹cond›; then ‹list›; elif ‹cond›; then ‹list›; else ‹list›; fi",
		"for ‹var› in ‹word› ‹word›; do ‹body›; done", "for ‹var›; do ‹body›; done", "for ((i‹depth› = 0; i‹depth› < 2; i‹depth›++)); do ‹body›; done",
		"while twice ‹id›; do ‹body›; done", "until ! twice ‹id›; do ‹body›; done", "while :; do twice ‹id› || break; ‹body›; done",
		`printf 'one\ntwo\n' | while read -r ‹var›; do { ‹body›; } </dev/null; done`,
		`case "$‹var›" in one) ‹list› ;; t*|-f) ‹list› ;; *) ‹list› ;; esac`, `case "$‹var›" in o*) ‹list› ;& two) ‹list› ;; esac`,
		`case one in o*) ‹list› ;;& two) ‹list› ;;& *e) ‹list› ;; esac`,
		"eval ‹quoted›", "{ p=‹quoted›; eval \"$p\"; }", "eval \"$(cat <<'E‹depth›'\n‹list›\nE‹depth›\n)\"", "source <(echo ‹script›)", ". /dev/stdin <<<‹script›",
		"‹shell› ‹script›", "‹shell› ‹script› name ‹word› ‹word›", "‹wrap› ‹shell› ‹script›", "‹var›=‹lit› ‹shell› ‹script›", "sh -c 'rec ‹id› \"$a\" \"$1\"' sh ‹word›",
		"echo ‹script› | bash", `printf '%s\n' ‹script› | bash -s -- ‹word›`, "bash <<<‹script›", "bash <(echo ‹script›)", "echo ‹script› | cat | env bash -",
		"{ bash <<'E‹depth›'\n‹child›\nE‹depth›\n}", "{ cat <<'E‹depth›' | bash\n‹child›\nE‹depth›\n}", "{ sh <<-E‹depth›\n\trec ‹id› $n \\$b\n\tE‹depth›\n}",
		"{ cat >/dev/null <<E‹depth›\nrec 0 $(‹call›)\nE‹depth›\n}", "echo one | xargs ‹shell› ‹script› name", `find "$ROOT/a" -name b -exec bash -c ‹script› name {} \;`,
		"( trap ‹script› EXIT; ‹child› )", "( ‹child›; exec ‹call› )", "( ‹cond› || exit; ‹child› )",
	}

	// topLevel are those that end their own line, or that would race inside a pipeline or recurse inside a function.
	topLevel = []string{
		`echo ‹word› >"$ROOT/note"`, `echo ‹word› >>"$ROOT/note"`, `echo "$(cat "$ROOT/note")+" >"$ROOT/note"`, `mkdir -p "$ROOT/a/missing"`,
		"bash <<'END'; ‹call›\n‹child›\nEND", "bash <<'END' && ‹call›\n‹child›\nEND", "‹call› # rec 0 \\", "rec ‹id› \\\n  ‹word›",
		"if ‹cond›; then f0() { rec ‹id› \"$@\"; }; fi", `bash -c "$(declare -f f0); f0 ‹n›"`, "export -f f0", "unset -f f0", "unset f0",
	}

	wrappers = []string{
		"env", "env ‹var›=‹lit›", "env -u ‹var›", "env --", "timeout 60", "timeout -s KILL -k 1 60s", "timeout --signal=INT 60", "nice", "nice -n 1", "nohup",
	}
	shells    = []string{"bash -c", "bash -c", "bash -xc", "bash -cx", "bash -c --", "bash --norc -c", "bash -o pipefail -c", "bash -co pipefail", "bash -c +x", `"$ROOT/bin/bash" -c`}
	xargsWays = []string{"", "-n1", "-n 2", "-L1", "-I{}", "-I {} -P1", "-t"}
)

func newGenerator(seed uint64) *generator { return &generator{Rand: rand.New(rand.NewPCG(seed, 0))} }

// generate returns the script for a seed.
func generate(seed uint64) string {
	g := newGenerator(seed)
	var lines []string
	for g.inFunc = true; g.functions < 2; g.functions++ {
		lines = append(lines, "f"+strconv.Itoa(g.functions)+g.one(1, "() { ‹list›; }", "() { local ‹var›=‹word›; ‹list›; }", "() { local ‹var›; ‹list›; }", "() ( ‹list› )"))
	}
	g.inFunc = false
	for range 6 {
		if lines = append(lines, g.part("stmt", 3)); g.IntN(4) == 0 {
			lines = append(lines, g.one(1, topLevel...))
		}
	}
	return strings.Join(lines, "\n") + g.one(0, "\nrec ‹id› \"$a\" \"$b\" \"${list[@]}\" \"$@\"\n")
}

// one fills in one of the templates.
func (g *generator) one(depth int, templates ...string) string {
	var out strings.Builder
	for rest := templates[g.IntN(len(templates))]; ; {
		before, after, found := strings.Cut(rest, "‹")
		if out.WriteString(before); !found {
			return out.String()
		}
		var name string
		name, rest, _ = strings.Cut(after, "›")
		out.WriteString(g.part(name, depth))
	}
}

func (g *generator) part(name string, depth int) string {
	tables := map[string][]string{
		"lit": literals, "dir": dirs, "cond": conditions, "wrap": wrappers, "shell": shells, "xargs": xargsWays,
		"var": {"a", "b"}, "n": {"0", "1", "7"}, "depth": {strconv.Itoa(depth)},
		"call": {"rec ‹id›", "rec ‹id› ‹word›", "rec ‹id› ‹word› ‹word›"},
		"list": {"‹stmt›", "‹stmt›; ‹stmt›", "‹stmt›\n‹call›"}, "sub": {"‹call›", "{ ‹child›; }"},
	}
	switch name {
	case "id":
		g.serial++
		return strconv.Itoa(g.serial)
	case "word":
		if depth < 0 {
			return g.one(depth, literals...)
		}
		defer g.enter(false, false)()
		return g.one(depth-2, words...)
	case "stmt":
		if depth <= 0 || g.IntN(2) == 0 {
			return g.one(depth, simple...)
		}
		return g.one(depth-1, compound...)
	case "fn":
		if g.functions == 0 {
			return g.part("call", depth)
		}
		return "f" + strconv.Itoa(g.IntN(g.functions)) + g.one(depth, "", " ‹word›", " ‹word› ‹word›")
	case "jump":
		switch {
		case g.inLoop:
			return g.one(depth, "{ ‹cond› && break; }", "{ ‹cond› || continue; }")
		case g.inFunc:
			return g.one(depth, "{ ‹cond› && return; }", "{ ‹cond› || return 1; }")
		}
		return g.part("call", depth)
	case "body":
		defer g.enter(true, g.inFunc)()
		return g.part("list", depth)
	case "child":
		defer g.enter(false, false)()
		return g.part("list", depth)
	case "quoted":
		return Quote(g.part("list", depth))
	case "script":
		return Quote(g.part("child", depth))
	}
	return g.one(depth, tables[name]...)
}

func (g *generator) enter(inLoop, inFunc bool) (leave func()) {
	wasLoop, wasFunc := g.inLoop, g.inFunc
	g.inLoop, g.inFunc = inLoop, inFunc
	return func() { g.inLoop, g.inFunc = wasLoop, wasFunc }
}

func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
