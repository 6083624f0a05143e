package install

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/steer/steer/install/internal/settings"
	"github.com/steer/steer/shim/agent"
	"github.com/steer/steer/shim/agent/wired"
)

// Gap is something that is not protected.
type Gap struct{ Problem, Fix string }

// Wired reports whether the agent's settings mention steer's hook, in working order or not.
func Wired(a agent.Agent) bool {
	data, _ := os.ReadFile(a.File()) // what cannot be read is not wired
	return wired.In(string(data))
}

// AgentGap says why, by its settings, an agent would not call the installed binary. It returns nil if it would.
// The settings of the project at root count too.
func AgentGap(a agent.Agent, root string) *Gap {
	rewire := "run `steer install --agent " + a.Name + "`"
	binary, err := BinaryPath()
	if err != nil {
		return &Gap{err.Error(), rewire}
	}
	data, err := readSettings(a.File())
	if err != nil {
		return &Gap{err.Error(), "repair the file, then " + rewire}
	}
	file, err := settings.Parse(data)
	switch want, _ := pluginText(a, binary); {
	case !a.Plugin && err != nil:
		return &Gap{fmt.Sprintf("cannot read %s: %v", a.File(), err), "repair the file, then " + rewire}
	case !wired.In(string(data)):
		return &Gap{"found, but not wired", rewire}
	case a.Plugin && bytes.Equal(data, want):
		return excluded(a)
	case a.Plugin || !hasHooks(file, a, binary):
		return &Gap{"its wiring in " + a.File() + " is changed or out of date", rewire}
	case a.NoComments && !file.Standard():
		return &Gap{"it ignores settings that have comments or trailing commas", "take those out of " + a.File()}
	case a.NoBOM && file.HasBOM():
		return &Gap{"it ignores settings that start with a byte order mark", "save " + a.File() + " as UTF-8 without one"}
	case a.Name == "codex":
		return cmp.Or(codexRejects(a, file), codexGap(a, file, binary, root))
	}
	return cmp.Or(claudeRejects(a, file), switchedOff(a, binary, root))
}

// Friction says how the wiring gets in the way of the user's other settings for an agent. It returns nil if it does not.
func Friction(a agent.Agent) *Gap {
	var allowed []string
	if a.HooksOff {
		tools := peek[struct{ Allowed, Core []string }](a.File(), "tools")
		allowed = slices.Concat(tools.Allowed, tools.Core)
	}
	const export = "run_shell_command(export)"
	if slices.Contains(allowed, export) || !slices.ContainsFunc(allowed, func(tool string) bool { return strings.HasPrefix(tool, "run_shell_command(") }) {
		return nil
	}
	return &Gap{"steer puts an `export` line before commands that may commit or push, and your list of allowed commands lacks it",
		`add "` + export + `" to that list in ` + a.File()}
}

// BinaryGap says what is wrong with the installed binary. It returns nil if that is a copy of the running one.
func BinaryGap() *Gap {
	path, err := BinaryPath()
	if err != nil {
		return &Gap{err.Error(), reinstall}
	}
	if !isExecutable(path) {
		return &Gap{path + " is missing", reinstall}
	}
	self, _ := os.Executable() // the read below says what is wrong
	running, err := os.ReadFile(self)
	if err != nil {
		return &Gap{"cannot read the running binary: " + err.Error(), reinstall}
	}
	if installed, err := os.ReadFile(path); err != nil || !bytes.Equal(installed, running) {
		return &Gap{path + " is stale: it is not the steer that you ran", reinstall}
	}
	return nil
}
