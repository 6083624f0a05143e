package hooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/steer/steer/hooks/internal/tree"
)

// grace is how long a job has to end after SIGTERM, and how long its output stays open for what it left running.
const grace = time.Second

var errInterrupted = errors.New("interrupted")

// execute runs a job on some files, in the private copy or, if that is nil, in place.
func (r *runner) execute(ctx context.Context, p *progress, private *tree.Copy, files []string) error {
	j, top := p.job, r.tree.Root
	if private != nil {
		top, p.Isolated = private.Root, true
		// Whoever followed a path into the copy would make an edit that the next run wipes.
		defer func() {
			p.output = *bytes.NewBuffer(bytes.ReplaceAll(p.output.Bytes(), []byte(private.Root), []byte(r.tree.Root)))
		}()
	}
	dir := filepath.Join(top, j.root)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("its root, %s, is not a directory", j.root)
	}
	if j.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, j.timeout)
		defer cancel()
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i], _ = j.relative(file)
	}
	args := slices.Clone(r.Args)
	if strings.HasSuffix(r.Hook, "-msg") && j.root != "" && len(args) > 0 && !filepath.IsAbs(args[0]) {
		args[0] = filepath.Join(top, args[0])
	}
	env, path := r.environ(j, dir, private)

	var failure error
	for _, text := range j.script.expand(paths) {
		cmd := exec.CommandContext(ctx, "/bin/sh", slices.Concat([]string{j.script.flags(), text, j.name}, args)...)
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, &p.output, &p.output
		if r.input != nil {
			cmd.Stdin = bytes.NewReader(r.input)
		}
		if private != nil {
			private.Hold(cmd)
		}
		var err error
		if j.interactive {
			err = r.runInForeground(cmd)
		} else {
			err = runGroup(ctx, cmd)
		}
		switch {
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			return fmt.Errorf("timed out after %s", j.timeout)
		case ctx.Err() != nil:
			return errInterrupted
		case err != nil && cmd.ProcessState.ExitCode() == 127:
			p.notef("A program was not found in PATH, which is %s", path)
			p.notef("If it is installed, add its directory to jobPath in ~/.config/steer/config.yaml.")
			if private != nil {
				p.notef("If it is an untracked file of the project, the private copy lacks it: stage it, or have git ignore it.")
			}
			return err
		case err != nil:
			failure = err
		}
	}
	return failure
}

// runInForeground gives a command the terminal, if there is one. It stays in steer's process group, where Ctrl-C reaches it.
func (r *runner) runInForeground(cmd *exec.Cmd) error {
	if terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0); err == nil {
		defer terminal.Close()
		cmd.Stdout, cmd.Stderr = terminal, terminal
		if r.input == nil {
			cmd.Stdin = terminal
		}
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return wait(cmd)
}

// runGroup runs a command in a session of its own, and ends all of it when the context does. Without
// a terminal, a job that prompts fails at once, where a mere background group would stop and wait forever.
func runGroup(ctx context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	err := wait(cmd)
	if ctx.Err() != nil && cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // most often nothing is left
	}
	return err
}

// wait runs a command, and does not hold what it leaves running in the background against it.
func wait(cmd *exec.Cmd) error {
	cmd.WaitDelay = grace
	if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}
