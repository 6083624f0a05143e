package argv_test

import (
	"fmt"

	"github.com/steer/steer/engine/argv"
)

func ExampleSpec_Parse() {
	git := argv.Spec{Style: argv.Git, Flags: "C= c=", Subs: []argv.Spec{
		{Name: "push", Flags: "f|force u|set-upstream o|push-option= force-with-lease?"},
	}}
	line := git.Parse([]string{"-C", "app", "push", "-uf", "origin", "--no-set-up", "topic"})
	fmt.Println(line.Sub, line.Operands, line.Global[0].Value)
	fmt.Println(line.Has("force"), line.Has("set-upstream"))
	// Output:
	// [push] [origin topic] app
	// true false
}

func ExampleLine_Last() {
	reset := argv.Spec{Flags: "soft mixed hard"}
	fmt.Println(reset.Parse([]string{"--hard", "HEAD~1", "--so"}).Last("soft", "mixed", "hard"))
	// Output: soft
}
