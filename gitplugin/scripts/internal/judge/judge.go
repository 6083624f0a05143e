// Package judge asks a model whether code runs a guarded git command, and remembers the answers.
package judge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/journal"
)

// ActiveVar is set for the judge's own process, so that a steer which that process starts asks no judge.
const ActiveVar = "STEER_JUDGING"

const (
	defaultModel   = "us.anthropic.claude-haiku-4-5-20251001-v1:0"
	defaultRegion  = "us-east-1"
	defaultTimeout = 10 * time.Second
	maxOutput      = 64 << 10
)

// Judge is a program that puts a prompt to a model.
type Judge struct {
	Name    string // for people
	Timeout time.Duration

	args    []string
	bedrock bool
}

// Parse reads the `judge` setting. It returns nil if that is absent, or has problems, which it records.
func Parse(n *config.Node) *Judge {
	if n == nil {
		return nil
	}
	j := &Judge{Timeout: defaultTimeout}
	valid := n.File().Clean(func() {
		switch provider, command := n.Get("provider"), n.Get("command"); {
		case (provider == nil) == (command == nil):
			n.Entries("provider", "command", "model", "region", "profile", "endpoint", "timeout")
			n.Problemf("judge needs either `provider: bedrock` or a command, and not both")
		case command != nil:
			n.Entries("command", "timeout")
			j.useCommand(command)
		default:
			n.Entries("provider", "model", "region", "profile", "endpoint", "timeout")
			provider.OneOf("provider", "bedrock")
			j.useBedrock(n)
		}
		if timeout := n.Get("timeout"); timeout != nil {
			if j.Timeout, _ = time.ParseDuration(timeout.Str()); j.Timeout <= 0 {
				timeout.Problemf("timeout must be a length of time, such as 30s, not %q", timeout.Str())
			}
		}
	})
	if !valid {
		return nil
	}
	return j
}

func (j *Judge) useCommand(n *config.Node) {
	j.args = n.Strings()
	j.Name = journal.Redact(strings.Join(j.args, " "))
	if len(j.args) == 0 || strings.TrimSpace(j.args[0]) == "" {
		n.Problemf("command is empty; name a program that reads a prompt on standard input")
	} else if n.Kind == config.Scalar {
		j.args = []string{"/bin/sh", "-c", j.args[0]}
	}
}

func (j *Judge) useBedrock(n *config.Node) {
	model, region := cmp.Or(n.Get("model").Str(), defaultModel), cmp.Or(n.Get("region").Str(), defaultRegion)
	j.Name, j.bedrock = fmt.Sprintf("Bedrock model %s in %s", model, region), true
	j.args = []string{
		"aws", "bedrock-runtime", "converse", "--model-id", model, "--region", region, "--output", "json",
		"--inference-config", `{"maxTokens":100,"temperature":0}`, "--messages", "file:///dev/stdin",
	}
	if profile := n.Get("profile").Str(); profile != "" {
		j.args = append(j.args, "--profile", profile)
	}
	if endpoint := n.Get("endpoint").Str(); endpoint != "" {
		j.args = append(j.args, "--endpoint-url", endpoint)
	}
}

// Ask returns the model's answer, or the one it gave to the same question before. It gives up at the deadline.
func (j *Judge) Ask(q Question, deadline time.Time) (Answer, error) {
	prompt := q.prompt()
	key := digest(j.id(), prompt, q.Code, digest(q.Args...)) // the prompt may hold only part of these
	if answer, ok := recall(key); ok {
		return answer, nil
	}
	reply, err := j.call(prompt, deadline)
	var answer Answer
	if err == nil {
		answer, err = parseAnswer(reply)
	}
	j.setFailure(err)
	if err == nil {
		remember(key, answer)
	}
	return answer, err
}

// Health returns what is wrong with the judge and how to mend it, or two empty strings. It calls nothing.
func (j *Judge) Health() (fault, fix string) {
	if program := j.program(); program != "" {
		if _, err := exec.LookPath(program); err != nil && j.bedrock {
			return "the aws CLI is not on PATH", "install version 2 of the aws CLI"
		} else if err != nil {
			return program + " is not found", "install it, or correct judge.command in your config"
		}
	}
	if fault = j.failure(); fault == "" {
		return "", ""
	}
	if j.bedrock {
		return fault, "check that the aws CLI is recent and signed in, with the permission bedrock:InvokeModel; the next answer clears this"
	}
	return fault, "check that judge.command answers BLOCK or ALLOW in time; the next answer clears this"
}

// program returns the name of the program that must be on PATH, or "" if only a shell could tell.
func (j *Judge) program() string {
	first := j.args[0]
	if first == "/bin/sh" && len(j.args) == 3 {
		first, _, _ = strings.Cut(strings.TrimSpace(j.args[2]), " ")
		if strings.ContainsAny(j.args[2], ";&|\n") || strings.ContainsAny(first, "=$~'\"\\(`{") || first == "exec" {
			return ""
		}
	}
	if strings.Contains(first, "/") && !filepath.IsAbs(first) {
		return filepath.Join(workDir(), first)
	}
	return first
}

func (j *Judge) id() string { return digest(j.args...) }

// workDir is where the judge runs. In the project, a relative name or an agent's CLI would pick up the project's files.
func workDir() string {
	dir, _ := config.UserDir() // it is there, since the setting came from it
	return dir
}

func (j *Judge) call(prompt string, deadline time.Time) (string, error) {
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, j.args[0], j.args[1:]...)
	cmd.Dir, cmd.WaitDelay = workDir(), 200*time.Millisecond
	cmd.Env = append(cmd.Environ(), ActiveVar+"=1")
	if j.bedrock {
		prompt = converseMessages(prompt)
		cmd.Env = append(cmd.Env, "AWS_PAGER=", "AWS_CLI_AUTO_PROMPT=off", "AWS_CLI_FILE_ENCODING=UTF-8", "AWS_MAX_ATTEMPTS=2")
	}
	var stdout, stderr capped
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(prompt), &stdout, &stderr
	// A session of its own keeps it from asking the terminal for a password, and lets a timeout end its children too.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

	switch err := cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // it has answered, and left a server running
	case ctx.Err() != nil:
		return "", fmt.Errorf("no answer within %s", j.Timeout)
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("%s is not found", j.args[0])
	case j.bedrock && strings.Contains(strings.ToLower(stderr.text.String()), "invalid choice"):
		return "", errors.New("this aws CLI is too old to have `bedrock-runtime converse`; install a newer one")
	case stderr.text.Len() > 0:
		return "", fmt.Errorf("%w: %s", err, brief(stderr.text.String()))
	default:
		return "", err
	}
	if j.bedrock {
		return converseReply(stdout.text.Bytes())
	}
	return stdout.text.String(), nil
}

// capped keeps the start of what is written to it.
type capped struct{ text bytes.Buffer }

func (c *capped) Write(p []byte) (int, error) {
	c.text.Write(p[:min(len(p), maxOutput-c.text.Len())])
	return len(p), nil
}

// brief makes a program's output fit for one line of a message.
func brief(text string) string {
	text = strings.Join(strings.Fields(journal.Redact(text)), " ")
	if len(text) > 300 {
		return strings.ToValidUTF8(text[:300], "") + "…"
	}
	return text
}
