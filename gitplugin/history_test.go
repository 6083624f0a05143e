package gitplugin_test

import (
	"slices"
	"testing"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/gitplugin"
)

// A repository that the script makes is not on disk, so git cannot be asked what lies below an amended commit.
func TestOwnCommitsInNewRepository(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	var messages []string
	exact := true
	plugin := gitplugin.Plugin()
	plugin.Rules = nil
	const script = "git init -b topic new && cd new && git pull ../old && git commit --amend -m 'Closes #7' && git push ../old topic"
	verdict := engine.Open([]engine.Plugin{plugin}).Script(script, engine.Request{
		Layer: engine.AgentLayer, Dir: t.TempDir(), Env: environ(),
		Trace: func(step engine.Step) {
			if step.Action.Kind == gitplugin.Push {
				messages, exact = gitplugin.OwnCommits(step.Action)
			}
		},
	})
	if verdict.Block != nil {
		t.Fatal(verdict.Block.Reason)
	}
	if !slices.Equal(messages, []string{"Closes #7"}) || exact {
		t.Errorf("got %q, exact: %v; want the amended message, and not exact", messages, exact)
	}
}
