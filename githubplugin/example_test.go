package githubplugin_test

import (
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/githubplugin"
	"github.com/steer/steer/gitplugin"
)

// onGh walks a script from dir, and calls look for each gh command as a plugin of one's own would be called.
func onGh(dir, script string, look func(*engine.Action)) {
	mine := engine.Plugin{Name: "mine", Track: func(a *engine.Action) {
		if a.Program() == "gh" {
			look(a)
		}
	}}
	engine.Open([]engine.Plugin{gitplugin.Plugin(), githubplugin.Plugin(), mine}).Script(script, engine.Request{Layer: engine.AgentLayer, Dir: dir})
}

func ExampleClosingReferences() {
	for _, ref := range githubplugin.ClosingReferences("Fixes #7 and resolves acme/api#8. See #9, and `closes #10`.") {
		fmt.Println(ref.Keyword, ref.Issue)
	}
	// Output:
	// Fixes #7
	// resolves acme/api#8
}

func ExampleFlagValue() {
	onGh("/", `gh pr create --title=Draft -dt "Cart - part 2"`, func(a *engine.Action) {
		fmt.Println(githubplugin.FlagValue(a, "--title"))
		fmt.Println(githubplugin.FlagValue(a, "base"))
	})
	// Output:
	// Cart - part 2 true
	//  false
}

func ExamplePath() {
	onGh("/", "mkdir -p /example/widgets && cd /example/widgets && gh pr create -F ../notes/cart.md", func(a *engine.Action) {
		file, _ := githubplugin.FlagValue(a, "body-file")
		fmt.Println(githubplugin.Path(a, file))
	})
	// Output: /example/notes/cart.md
}

func ExampleRepoName() {
	show := func(a *engine.Action) { fmt.Println(githubplugin.RepoName(a)) }
	onGh("/", "git clone git@github.com:acme/widgets.git /example && cd /example && gh pr list", show)
	// Output: widgets
}

// TestMain keeps the examples from reading the user's own config.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "steer-home-")
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		if err := os.Setenv(name, home); err != nil {
			log.Fatal(err)
		}
	}
	defer os.RemoveAll(home)
	m.Run()
}
