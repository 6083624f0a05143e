package shell_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/steer/steer/engine/shell"
)

// In these tests S is a script that records "inline". It is also the name of a file that records "file".
const inlineScript = "rec inline"

func invocationArgs(text string) []string {
	args := strings.Fields(text)
	for i, arg := range args {
		if arg == "S" {
			args[i] = inlineScript
		}
	}
	return args
}

// predicted returns where ParseInvocation says that commands come from.
func predicted(args []string) string {
	switch inv := shell.ParseInvocation(args); {
	case inv.NoExec:
	case inv.Stdin:
		return "stdin"
	case len(inv.Operands) == 0 || inv.Operands[0] != inlineScript:
	case inv.Inline:
		return "inline"
	default:
		return "file"
	}
	return "nothing"
}

func (s sandbox) observed(t *testing.T, program string, args []string) string {
	check(t, os.WriteFile(filepath.Join(s.root, inlineScript), []byte("rec file\n"), 0o644))
	if records := s.run(t, "rec stdin\n", program, args...); len(records) > 0 {
		return serial(records[0])
	}
	return "nothing"
}

func TestParseInvocation(t *testing.T) {
	bin := newBin(t)
	for _, group := range []struct {
		shells, want string
		lines        []string
	}{
		{"bash zsh", "inline", []string{
			"-c S", "-c S a -n", "-ec S", "-ce S", "-c -e S", "-c -- S", "-c - S", "-e +x -c S", "-o pipefail -c S", "-c -o pipefail S",
			"-co pipefail S", "-euo pipefail -c S", "+o pipefail -c S", "-s -c S", "-n +n -c S", "-n +o noexec -c S", "--verbose -c S",
		}},
		{"bash zsh", "file", []string{"S", "S -c", "-e S", "-- S", "- S", "-o pipefail S"}},
		{"bash zsh", "stdin", []string{"", "-", "--", "-s", "-s S", "-es -- a", "-o pipefail"}},
		{"bash zsh", "nothing", []string{"-c", "-n -c S", "-nc S", "-n S", "-o noexec -c S", "--version", "--help", "--version -c S", "-- -c S"}},
		{"bash", "inline", []string{
			"+c S", "--norc --noprofile -c S", "-norc -c S", "--posix -c S", "--rcfile f -c S", "-init-file f -c S", "-O extglob -c S",
			"-cO extglob S", "+O extglob -c S", "-oc pipefail S", "-ooc errexit pipefail S",
		}},
		{"zsh", "inline", []string{
			"-fc S", "--no-rcs -c S", "--emulate sh -c S", "-oshwordsplit -c S", "-onounset -c S", "-O -c S", "-cO S", "-o NO_RCS -c S",
			"-n --exec -c S", "-n -o EXEC -c S", "-n +-no-exec -c S",
		}},
		{"zsh", "nothing", []string{"--no-exec -c S", "-o NO_EXEC -c S", "+o exec -c S"}},
	} {
		for _, line := range group.lines {
			if got := predicted(invocationArgs(line)); got != group.want {
				t.Errorf("%q: got %s, want %s", line, got, group.want)
			}
		}
		for program := range strings.FieldsSeq(group.shells) {
			t.Run(program+" "+group.want, func(t *testing.T) {
				box := newSandbox(t, bin)
				box.need(t, program)
				for _, line := range group.lines {
					if got := box.observed(t, program, invocationArgs(line)); got != group.want {
						t.Errorf("%s %s: the shell ran %s, want %s", program, line, got, group.want)
					}
				}
			})
		}
	}
}

// The shim judges only what ParseInvocation calls inline, so it must never overlook a script that a shell runs.
func TestParseInvocationMissesNoScript(t *testing.T) {
	flags := []string{
		"-c", "-c", "+c", "-ec", "-cx", "-n", "+n", "-nc", "-s", "-e", "+e", "-", "--", "+", "-b", "-f", "-O", "-O extglob", "-o pipefail", "+o errexit",
		"-co pipefail", "-oc pipefail", "-o noexec", "+o noexec", "-o exec", "-onounset", "--exec", "--no-exec", "--norc", "-norc", "--posix", "-help", "-verbose",
	}
	bin := newBin(t)
	for _, program := range []string{"bash", "zsh"} {
		t.Run(program, func(t *testing.T) {
			box := newSandbox(t, bin)
			box.need(t, program)
			random, ran := rand.New(rand.NewPCG(*firstSeed, 0)), 0
			for range 2 * *seeds {
				var args []string
				for range 1 + random.IntN(3) {
					args = append(args, strings.Fields(flags[random.IntN(len(flags))])...)
				}
				args = append(args, inlineScript)
				if box.observed(t, program, args) == "inline" {
					if ran++; predicted(args) != "inline" {
						t.Errorf("%s %q runs the script; got %+v", program, args, shell.ParseInvocation(args))
					}
				}
			}
			if ran == 0 && *seeds >= 100 {
				t.Error("no arguments ran the script")
			}
		})
	}
}

func FuzzParseInvocation(f *testing.F) {
	for _, line := range []string{"-c x", "-co pipefail x a", "--rcfile", "-ooO", "+ - --", "-n +-no-exec -oexec -c"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, " ")
		inv := shell.ParseInvocation(args)
		options := len(args) - len(inv.Operands)
		if !slices.Equal(args, strings.Split(line, " ")) || !slices.Equal(inv.Operands, args[options:]) {
			t.Fatalf("the operands %q are not the end of %q", inv.Operands, args)
		}
		if inv.Inline && inv.Stdin {
			t.Fatalf("%q reads both its operand and standard input", args)
		}
		// What follows the first operand belongs to the script.
		if more := shell.ParseInvocation(append(args, "-nc")); len(inv.Operands) > 0 && (more.Inline != inv.Inline || more.NoExec != inv.NoExec) {
			t.Fatalf("a flag after the operands of %q was read", args)
		}
	})
}
