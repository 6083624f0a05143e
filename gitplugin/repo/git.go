package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// timeout is how long git gets to answer one question.
const timeout = 3 * time.Second

// ErrHung means that git did not answer in time. The Repo asks it nothing more.
var ErrHung = fmt.Errorf("git did not answer within %s", timeout)

type answer struct {
	out string
	err error
}

// Git runs a read-only git command in this repository and returns its output without the last newline.
// The same question is asked only once. Variables that would point git at another repository are left out.
func (r *Repo) Git(args ...string) (string, error) {
	key := strings.Join(args, "\x00")
	if known, ok := r.answers[key]; ok {
		return known.out, known.err
	}
	if r.Hung() {
		return "", ErrHung
	}
	out, err := r.run(args)
	if r.answers == nil {
		r.answers = map[string]answer{}
	}
	r.answers[key] = answer{out, err}
	return out, err
}

// Hung reports whether a question to git has timed out.
func (r *Repo) Hung() bool {
	for _, known := range r.answers {
		if errors.Is(known.err, ErrHung) {
			return true
		}
	}
	return false
}

func (r *Repo) run(args []string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	// A plain status would rewrite the index and start the repository's fsmonitor command.
	global := []string{"--no-optional-locks", "-c", "core.fsmonitor=false"}
	if r.GitDir != "" {
		global = append(global, "--git-dir="+r.GitDir)
	}
	if r.WorkTree != "" {
		global = append(global, "--work-tree="+r.WorkTree)
	}
	cmd := exec.CommandContext(ctx, "git", append(global, args...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = cmp.Or(r.WorkTree, r.GitDir, "/"), r.environ(), 100*time.Millisecond
	out, err := cmd.Output()
	if ctx.Err() != nil {
		if r.OnHang != nil {
			r.OnHang()
		}
		return "", ErrHung
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// environ keeps GIT_INDEX_FILE only for the repository it was set for: during `commit -a` it names the real index.
func (r *Repo) environ() []string {
	foreign := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}
	if os.Getenv("GIT_INDEX_FILE") != "" {
		if here, err := Here(); err != nil || here.GitDir != r.GitDir {
			foreign = append(foreign, "GIT_INDEX_FILE")
		}
	}
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(foreign, name)
	})
}

// Config returns every value of a key, the winning one last. The zero Repo answers from the user's own config.
func (r *Repo) Config(key string) ([]string, error) {
	if r.config == nil {
		out, err := r.Git("config", "--list", "-z")
		if err != nil {
			return nil, err
		}
		r.config = map[string][]string{}
		for entry := range strings.SplitSeq(out, "\x00") {
			name, value, hasValue := strings.Cut(entry, "\n")
			if !hasValue {
				value = "true"
			}
			r.config[name] = append(r.config[name], value)
		}
	}
	return r.config[ConfigKey(key)], nil
}

// ConfigKey returns a config key as git lists it: section and name in lower case, the subsection as given.
func ConfigKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return strings.ToLower(key)
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}
