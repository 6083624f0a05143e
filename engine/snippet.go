package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
)

const (
	snippetTimeout = 3 * time.Second
	// snippetVar marks a condition's own processes, so that one which starts the shim cannot start itself again.
	snippetVar = "STEER_IN_CONDITION"
)

// snippetTest compiles `condition`: a script that gets the action as JSON and answers with its exit status.
func snippetTest(arg *config.Node) Test {
	script := arg.Str()
	if arg.Kind == config.Scalar && strings.TrimSpace(script) == "" {
		arg.Problemf("condition is empty")
	}
	return func(a *Action) Truth {
		if !shell.Known(a.Dir) || os.Getenv(snippetVar) != "" {
			return Unknown
		}
		input := a.json()
		return Memo(a.Check, "condition\x00"+script+"\x00"+string(input), func() Truth { return runSnippet(script, a.Dir, input) })
	}
}

func runSnippet(script, dir string, input []byte) Truth {
	ctx, cancel := context.WithTimeout(context.Background(), snippetTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", script)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = dir, bytes.NewReader(input), 100*time.Millisecond
	cmd.Env = append(cmd.Environ(), snippetVar+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return False
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return Unknown
	}
	return True
}

// json encodes the action for a condition. What is not fully known is null.
func (a *Action) json() []byte {
	known := func(text string) *string {
		if !shell.Known(text) {
			return nil
		}
		return new(shell.Show(text))
	}
	doc := struct {
		Action   string             `json:"action"`
		Layer    Layer              `json:"layer"`
		Cwd      string             `json:"cwd"`
		Command  string             `json:"command,omitempty"`
		Program  string             `json:"program,omitempty"`
		Sub      []string           `json:"subcommand,omitempty"`
		Flags    map[string]*string `json:"flags,omitempty"`
		Operands []*string          `json:"operands,omitempty"`
		Facts    map[string]*string `json:"facts"`
	}{Action: a.Kind, Layer: a.Check.Layer, Cwd: a.Dir, Flags: map[string]*string{}, Facts: map[string]*string{}}
	if a.Command != nil {
		doc.Command, doc.Program, doc.Sub = a.Command.String(), shell.Show(a.Program()), a.Line().Sub
	}
	for _, flag := range a.Line().Flags {
		doc.Flags[shell.Show(flag.Name())] = known(flag.Value)
		if flag.Off {
			delete(doc.Flags, flag.Name())
		}
	}
	for _, operand := range a.Line().Operands {
		doc.Operands = append(doc.Operands, known(operand))
	}
	for name, value := range a.Facts {
		doc.Facts[name] = known(value)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(doc) // strings always encode
	return out.Bytes()
}
