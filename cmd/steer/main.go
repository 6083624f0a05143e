// Command steer guards a repository that people and coding agents share.
package main

import (
	"os"

	"github.com/steer/steer/cmd/cli"
)

func main() { os.Exit(cli.Main()) }
