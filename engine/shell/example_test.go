package shell_test

import (
	"fmt"

	"github.com/steer/steer/engine/shell"
)

func ExampleWalk() {
	const script = `
		echo "git push --force is only text here"
		publish() { timeout 60 git push "$@"; }
		cd / && publish origin "$(hostname)"`

	_, err := shell.Walk(script, shell.Options{Dir: "/tmp", Visit: func(c *shell.Command) error {
		if c.Name == "git" {
			fmt.Println(c, "in", c.Dir, "under", c.Wrappers)
		}
		return nil
	}})
	fmt.Println(err)
	// Output:
	// git push origin <unknown> in / under [timeout]
	// <nil>
}

// A visitor tracks what the walker knows nothing about. A command is reported once for each state it can run in.
func ExampleCommand_Set() {
	const script = `use staging; if grep -q ready status; then use production; fi; deploy`

	result, err := shell.Walk(script, shell.Options{Visit: func(c *shell.Command) error {
		switch c.Name {
		case "use":
			c.Set("cluster", c.Args[1])
		case "deploy":
			fmt.Println("deploys to", c.Fact("cluster"))
		}
		return nil
	}})
	fmt.Println(shell.Show(result.Fact("cluster")), err)
	// Output:
	// deploys to production
	// deploys to staging
	// <unknown> <nil>
}

// A visitor can teach the walker about a program that runs another.
func ExampleCommand_Run() {
	_, err := shell.Walk(`retry 3 make test`, shell.Options{Visit: func(c *shell.Command) error {
		if fmt.Println(c); c.Name == "retry" {
			c.Run(shell.Nested{Args: c.Args[2:], Tail: true})
		}
		return nil
	}})
	fmt.Println(err)
	// Output:
	// retry 3 make test
	// make test
	// <nil>
}

func ExampleParseInvocation() {
	inv := shell.ParseInvocation([]string{"-lc", "-o", "pipefail", "make | tail", "name"})
	fmt.Printf("%v %q\n", inv.Inline, inv.Operands)
	// Output: true ["make | tail" "name"]
}

func ExampleResolve() {
	fmt.Println(shell.Resolve("/srv/app", "../logs"))
	fmt.Println(shell.Show(shell.Resolve("/srv/app", "v"+shell.Unknown)))
	fmt.Println(shell.Show(shell.Resolve("/srv/app", "v"+shell.Unknown+"/..")))
	// Output:
	// /srv/logs
	// /srv/app/v<unknown>
	// <unknown>
}
