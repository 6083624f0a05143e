package scripts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/steer/steer/engine"
)

// open returns an engine with this plugin alone, and a user's config in a throwaway home.
func open(t *testing.T, config string) *engine.Engine {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, home)
	}
	if err := os.Mkdir(filepath.Join(home, "steer"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "steer", "config.yaml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	e := engine.OpenThorough([]engine.Plugin{Plugin()})
	if e.Problems != nil {
		t.Fatal(e.Problems)
	}
	return e
}

func TestJudgeStatus(t *testing.T) {
	for _, c := range []struct {
		config, state string
		broken        bool
	}{
		{"", "", false},
		{"judge: {command: echo ALLOW}", "echo ALLOW", false},
		{"judge: {command: 'false'}", "false: its last call failed at", true},
		{"judge: {command: no-such-model-cli}", "no-such-model-cli: no-such-model-cli is not found", true},
		{"{judge: {command: 'false'}, disabledRules: [no-script-bypass]}", "false, never asked here", false},
	} {
		e := open(t, c.config)
		e.Script(`python3 -c 'os.system("git push " + b)'`, engine.Request{Layer: engine.AgentLayer, Dir: t.TempDir()})
		state, fix := JudgeStatus(e)
		if !strings.HasPrefix(state, c.state) || (state == "") != (c.state == "") || (fix != "") != c.broken {
			t.Errorf("%s: state %q, fix %q", c.config, state, fix)
		}
	}
}

func TestFocusIsWhereGitMeetsAVerb(t *testing.T) {
	gap := strings.Repeat("x = 1\n", 100)
	text := "# uses git\n" + gap + "items.push(1)\n" + gap + "run('git push ' + b)\n" + gap + "db.commit()\n"
	s := &script{text: text, exec: &engine.Action{Check: &engine.Check{Engine: open(t, "")}}}
	if at := s.focus(); !strings.HasPrefix(text[at:], "push ' + b") {
		t.Errorf("the focus is on %.20q", text[at:])
	}
}
