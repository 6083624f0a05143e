package scripts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNamesGit(t *testing.T) {
	for text, want := range map[string]bool{
		"git": true, "/usr/bin/git push": true, `"cd x\ngit push"`: true, "GIT_DIR": true, "$GIT push": true,
		"simpleGit()": true, "gitPush": true, "git_push": true, "import pygit2": true,
		"": false, "digit": false, "legit": false, "github": false, ".gitignore": false, "DIGIT": false, "GITHUB_TOKEN": false,
	} {
		if got := namesGit(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

// BenchmarkFileWithoutGit is what running a 100 KB script adds to a shell start.
func BenchmarkFileWithoutGit(b *testing.B) {
	path := filepath.Join(b.TempDir(), "tool.py")
	line := "    argument_string = self.get_digits(group, width)\n"
	if err := os.WriteFile(path, []byte(strings.Repeat(line, 100_000/len(line))), 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if namesGit(readStart(path, maxFile)) {
			b.Fatal("it names git")
		}
	}
}
