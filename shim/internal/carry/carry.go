// Package carry takes what an agent's hook has settled about a command to the checks that follow it:
// the shim, the git hooks, and the hook that reports the result.
//
// A hook is not the command's parent, so it cannot simply set variables. It either puts a line of exports
// in front of the command, or leaves a Note.
package carry

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/shim/internal/literal"
)

const (
	exportsEnd = " # added by steer"
	gitVar     = "GIT_CONFIG_PARAMETERS" // git reads it after GIT_CONFIG_KEY_n, so it wins
)

// WithExports puts a line that exports each NAME=VALUE in front of a script.
func WithExports(env []string, script string) string {
	line := "export"
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		line += " " + name + "=" + engine.Quote(value)
	}
	return line + exportsEnd + "\n" + script
}

// CutExports undoes WithExports. A line that sets what steer would not is left as part of the script.
func CutExports(script string) (env []string, rest string) {
	line, rest, _ := strings.Cut(script, "\n")
	line, marked := strings.CutSuffix(line, exportsEnd)
	if !marked {
		return nil, script
	}
	words := literal.Words(line)
	if len(words) < 2 || words[0] != "export" {
		return nil, script
	}
	for _, pair := range words[1:] {
		name, _, assigned := strings.Cut(pair, "=")
		own := strings.HasPrefix(name, "STEER_") && name != engine.SkipVar || name == gitVar && strings.HasSuffix(pair, rulesSetting())
		if !assigned || !own {
			return nil, script
		}
	}
	return words[1:], rest
}

// RulesDir returns the directory of the git hooks that run steer's rules and nothing else.
func RulesDir() (string, error) {
	dir, err := config.DataDir()
	return filepath.Join(dir, "hooks"), err
}

func rulesSetting() string {
	dir, _ := RulesDir() // without a HOME there are no such hooks, and GitRules says so
	return shell.Quote("core.hooksPath=" + dir)
}

// GitRules returns the variable that sends git to RulesDir, whatever else the environment says.
// It returns none if steer is not installed.
func GitRules() []string {
	dir, err := RulesDir()
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return nil
	}
	others := strings.TrimSuffix(os.Getenv(gitVar), rulesSetting())
	return []string{gitVar + "=" + strings.TrimSpace(strings.TrimSpace(others)+" "+rulesSetting())}
}
