package shim

import (
	"os"
	"strconv"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/shim/internal/carry"
)

// RulesDir returns the directory of the git hooks that run steer's rules and nothing else. Git is sent there
// when an agent has switched hooks off. It may not exist.
func RulesDir() (string, error) { return carry.RulesDir() }

// Inherit sets the variables that an agent's hook has left for the command that this process is part of.
// A git hook calls it, to agree with the agent layer where no shim has passed them down.
func Inherit() error {
	for _, pair := range carry.Current().Env {
		name, value, _ := strings.Cut(pair, "=")
		if own := os.Getenv(name); name == engine.OverrideVar && own != "" && own != value {
			value = own + "\n" + value
		} else if own != "" {
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// hooksSwitchedOff reports whether the environment leaves core.hooksPath empty, as Gemini CLI's does.
func hooksSwitchedOff() bool {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // git refuses a bad one itself
	for i := min(count, 1000) - 1; i >= 0; i-- {
		if n := strconv.Itoa(i); strings.EqualFold(os.Getenv("GIT_CONFIG_KEY_"+n), "core.hooksPath") {
			return os.Getenv("GIT_CONFIG_VALUE_"+n) == ""
		}
	}
	return false
}
