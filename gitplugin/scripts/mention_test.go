package scripts

import "testing"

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
