package code

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// TestCasesAgreeWithInterpreters runs the cases that are whole programs, with a git that only writes down its words.
func TestCasesAgreeWithInterpreters(t *testing.T) {
	for language, in := range map[Language]struct{ program, prelude string }{
		Python:     {"python3", "import contextlib, os, shlex, subprocess\n"},
		JavaScript: {"node", "const child_process = require('child_process'); globalThis.execSync = child_process.execSync;\n"},
		Perl:       {"perl", ""},
		Ruby:       {"ruby", "require 'open3'\n"},
		PHP:        {"php", ""},
	} {
		t.Run(in.program, func(t *testing.T) {
			t.Parallel()
			if exec.Command(in.program, "--version").Run() != nil {
				t.Skip(in.program, "is not installed")
			}
			program := in.program
			if language == Python { // to get past a version manager's slow shim
				out, _ := exec.Command(program, "-c", "import sys; print(sys.executable)").Output()
				program = strings.TrimSpace(string(out))
			}
			dir, compared := t.TempDir(), 0
			log := filepath.Join(dir, "log")
			write(t, filepath.Join(dir, "git"), "#!/bin/sh\necho git \"$@\" >>\"$LOG\"\n")
			for _, c := range cases[language] {
				if strings.ContainsAny(c.want, "?@") || strings.Contains(c.want, "opaque") {
					continue
				}
				write(t, log, "")
				write(t, filepath.Join(dir, "program"), in.prelude+c.text)
				cmd := exec.Command(program, "program")
				cmd.Dir, cmd.Env = dir, []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "HOME=" + dir, "LOG=" + log}
				if _, err := cmd.Output(); err != nil {
					continue // it is a fragment
				}
				ran, _ := os.ReadFile(log)
				want := strings.NewReplacer("[", " ", "]", " ", ",", " ", ";", " ", "'", "").Replace(c.want)
				if compared++; !sameWords(string(ran), want) {
					t.Errorf("%s\nran %q, but the case says %q", c.text, ran, c.want)
				}
			}
			if compared < 5 {
				t.Errorf("only %d cases ran", compared)
			}
			t.Log(compared, "cases compared")
		})
	}
}

// sameWords ignores order, since some programs start their processes at once.
func sameWords(a, b string) bool {
	return slices.Equal(slices.Sorted(strings.FieldsSeq(a)), slices.Sorted(strings.FieldsSeq(b)))
}

func write(t *testing.T, path, text string) {
	t.Helper()
	// A process forked while the file is open for writing would keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}
