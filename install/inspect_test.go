package install

import "testing"

// The hash is one that Codex 0.177.3 reported for this hook.
func TestCodexHash(t *testing.T) {
	const want = "sha256:c95c229d757fbc1a0f0d7a754d7d4c3fd3d3007cfae81624a41e4e24015c0ad2"
	if got := codexHash("pre_tool_use", "node /home/user/hook.js codex"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
