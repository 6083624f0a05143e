package shim

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// supervise runs the shell as a child, passing signals on, and returns its exit status.
// If a signal kills the shell, the same signal kills this process.
func supervise(path string, args, env []string) (int, error) {
	signals := make(chan os.Signal, 8)
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	// Descriptors above 2 that this process inherited are not close-on-exec, so the child has them too.
	child, err := os.StartProcess(path, args, &os.ProcAttr{Env: env, Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		return 0, err
	}
	go func() {
		for s := range signals {
			_ = child.Signal(s) // it may have just ended
		}
	}()
	state, err := child.Wait()
	if err != nil {
		return 0, err
	}
	status, ok := state.Sys().(syscall.WaitStatus)
	if !ok || !status.Signaled() {
		return state.ExitCode(), nil
	}
	// The Go runtime would answer the other signals with a stack trace, or not at all.
	switch s := status.Signal(); s {
	case syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL:
		signal.Reset(s)
		_ = syscall.Kill(os.Getpid(), s)
		time.Sleep(time.Second)
	default:
	}
	return 128 + int(status.Signal()), nil
}
