package shell_test

import (
	"strings"
	"testing"
)

var zshRows = []row{
	{"for i (a b) x $i", "a; b"},
	{"for i in a b; x $i", "a; b"},
	{"for i (a b) { x $i }", "a; b"},
	{"foreach i (a b)\nx $i\nend", "a; b"},
	{"for k v in a b; do x 1 $k; done", "1,?"},
	{"repeat 2 x 1", "1"},
	{"{ x 1 } always { x 2 }", "1; 2"},
	{"() { x $1 } a", "a"},
	{"function f g { x 1 }; g", "1"},
	{"if [[ -n a ]] { x 1 } else { x 2 }", "1; 2"},
	{"[[ -n a ]] && { x 1 }", "1"},
	{"a=(p q); x $a; x \"$a\" 1; x $a[1] ${a[2]} 2; for i in $a; do x 3 $i; done", "p,q; p q,1; p,q,2; 3,p; 3,q"},
	{"v='x 1'; ${=v}", "1"},
	{"v=a/b.c; x 1 ${v:t} ${(U)v} ${${v#a}%c}", "1,?,?,?"},
	{"for i in ${(f)\"$(x 1)\"}; do x 2 $i; done", "1; 2,?"},
	{"cat =(x 1)", "1"},
	{"=x 1; noglob x 2; nocorrect x 3", "1; 2; 3"},
	{"x 1 &|\nx 2 &!\nx 3 >! f", "1; 2; 3"},
	{"print -r -- 'x 1' | sh; print -l 'x 2' 'x 3' | sh; echo 'x 4\\nx 5' | sh", "1; 2; 3; 4; 5"},
	{"v=1; echo | v=2; x $v", "2"},
	{"typeset -A m; m=(k v); for k in ${(k)m}; do x 1 $k; done", "1,?"},
	{"setopt extendedglob; (( $+commands[git] )) && x 1", "1"},
}

// zshPatterns differ from what zsh passes, since the walker matches no files.
var zshPatterns = []row{
	{"x *(N) **/*.go(.om[1]) ~/*(D)", "*,**/*.go,/top/sub/*"},
	{"for f in *.md(N); do x $f; done", "*.md"},
	{"x *.(go|md) <1-9>.txt", "*.(go|md),<1-9>.txt"},
	{"case a { a) x 1 ;; }", "1"},
	{"while [[ -e f ]] { x 1 }", "1"},
}

func TestZshSyntax(t *testing.T) {
	for _, r := range append(zshRows, zshPatterns...) {
		if got := seen(t, r.script, true, arguments); got != r.want {
			t.Errorf("%s\n got %q\nwant %q", r.script, got, r.want)
		}
	}
}

// An agent's hook does not say which shell will run the script.
func TestZshSyntaxReadAsBash(t *testing.T) {
	table(t, arguments, []row{
		{"for i (a b) x 1", "1"},
		{"for i in a b; x 1", "1"},
		{"for f in *.md(N); do x 1; done; x 2", "1; 2"},
		{"ls **/*.go(.); x 1", "1"},
		{"for i in ${(f)\"$(ls)\"}; do x 1; done", "1"},
		{"echo ${(U)v} ${v:t} && x 1", "1"},
		{"{ x 1; } always { x 2; }", "1; 2"},
		{"() { x 1; }", "1"},
		{"diff =(x 1) =(x 2)", "1; 2"},
		{"x 1 &|\nx 2", "1; 2"},
		{"noglob x 1", "1"},
	})
}

func TestZshRowsAgainstZsh(t *testing.T) {
	box := newSandbox(t, newBin(t))
	box.need(t, "zsh")
	for _, r := range zshRows {
		script := strings.NewReplacer("x ", "rec ").Replace(r.script)
		if strings.Contains(script, "&|") { // nothing can wait for a disowned job
			continue
		}
		if ran, _ := box.compare(t, "zsh", script); ran == 0 && !strings.Contains(script, "$+commands") {
			t.Errorf("zsh ran nothing of %s", script)
		}
	}
}
