package shell_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/steer/steer/engine/shell"
)

// FuzzWalk only ever reads its text. None of it reaches a shell.
func FuzzWalk(f *testing.F) {
	for seed := range uint64(10) {
		f.Add(generate(seed), false)
	}
	for _, table := range [][]string{words, conditions, simple, compound, topLevel} {
		for i, template := range table {
			f.Add(newGenerator(uint64(i)).one(0, template), i%4 == 0)
		}
	}
	for _, r := range append(zshRows, zshPatterns...) {
		f.Add(r.script, true)
	}
	for _, script := range []string{
		"m[a.b]=\"$(cat <<'E'\n\"\nE\n)\" | x `f()`", "((a); b) # mark:", "alias a='b '; a", "x \"$(cat <<E\nE)\"", "sudo -u", "su -c", "flock f -c",
		"env -S", "find -exec", "parallel :::", "mktemp -d -p", "cp -t", "mv a* b/; tee -a c; sed -i; mkdir -p d/e; rm -r d", "pushd +1; popd -n",
		"echo ${a@Q} ${!a*} ${a[@]:1:2} ${a^^} ${!a} $[1**2] $((a[1]++, b ? 1 : 2))", "printf -v 'a[1]' %5d; declare -n r=a; mapfile m",
	} {
		f.Add(script, false)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, script string, zsh bool) {
		first := ""
		// bash runs a whole first line, whatever follows it.
		_, err := shell.Walk("first\n"+script, shell.Options{Dir: dir, Env: []string{"HOME=" + dir}, Zsh: zsh, Marker: "mark:",
			Visit: func(c *shell.Command) error {
				if text := c.String(); first == "" {
					first = text
				}
				if len(c.Args) == 0 && len(c.Writes) == 0 {
					t.Error("a command has neither words nor files")
				}
				if !filepath.IsAbs(c.Dir) && !strings.HasPrefix(c.Dir, shell.Unknown) {
					t.Errorf("%s runs in %q", c, c.Dir)
				}
				for range c.Exports() {
					c.Stdin()
				}
				return nil
			}})
		if _, limited := errors.AsType[*shell.LimitError](err); !limited && (err != nil || first != "first") {
			t.Errorf("the first command is %q, and the error %v", first, err)
		}
	})
}

// A script of plain words skips the parser, which must make no difference.
func FuzzPlainCommand(f *testing.F) {
	for _, script := range strings.Split("ls -la|a=1 b|a+=1|=ls|time ls|export a=1|let a|if|elif a|repeat 2 ls|coproc ls|cd /|eval x 1|sudo x|  a  b |@test a|nameref a", "|") {
		f.Add(script, false)
		f.Add(script, true)
	}
	f.Fuzz(func(t *testing.T, script string, zsh bool) {
		if strings.ContainsAny(script, "\\'\"`$<(){}[]") { // left open, these take in the newline
			t.Skip()
		}
		commands := func(script string) (found []string) {
			_, err := shell.Walk(script, shell.Options{Zsh: zsh, Visit: func(c *shell.Command) error {
				found = append(found, fmt.Sprint(c.Args, c.Dir, c.Line, c.Wrappers))
				return nil
			}})
			if err != nil {
				t.Skip()
			}
			return found
		}
		if plain, parsed := commands(script), commands(script+"\n"); !slices.Equal(plain, parsed) {
			t.Errorf("got %q, and with the parser %q", plain, parsed)
		}
	})
}
