// Command plugin is steer with one more plugin, which keeps agents out of Terraform's production workspace.
//
//	go run ./docs/plugin check 'terraform workspace select prod && terraform apply'
package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/steer/steer/cmd/cli"
	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
)

const rules = `
rules:
  - name: no-production-changes
    command: [terraform apply, terraform destroy]
    when: {workspace: prod}
    reason: The pipeline changes production. Run terraform plan and open a pull request.
    examples:
      block: [terraform workspace select prod && terraform apply]
      allow: [terraform workspace select staging && terraform apply]
`

func main() {
	os.Exit(cli.Main(engine.Plugin{
		Name:    "terraform",
		Default: true,
		Rules:   engine.ParseRules(rules),
		Track:   trackWorkspace,
		Predicates: map[string]engine.Predicate{
			"workspace": {Compile: inWorkspace, Subject: "which Terraform workspace is selected", Kinds: []string{engine.Exec}},
		},
	}))
}

// trackWorkspace remembers what a command selects, for the commands after it in the same script.
func trackWorkspace(a *engine.Action) {
	if a.Program() != "terraform" {
		return
	}
	if line := a.Line(); line.Operand(0) == "workspace" && (line.Operand(1) == "select" || line.Operand(1) == "new") {
		a.Command.Set("workspace:"+a.Dir, line.Operand(2))
	}
}

// inWorkspace compiles `workspace: NAME`.
func inWorkspace(arg *config.Node) engine.Test {
	want := arg.Str()
	return func(a *engine.Action) engine.Truth {
		name := workspace(a.Command)
		if !shell.Known(name) {
			return engine.Unknown
		}
		return engine.TruthOf(name == want)
	}
}

func workspace(cmd *shell.Command) string {
	const file = ".terraform/environment"
	if name := cmp.Or(cmd.Getenv("TF_WORKSPACE"), cmd.Fact("workspace:"+cmd.Dir)); name != "" {
		return name
	}
	if cmd.Stat(file) == shell.Absent {
		return "default"
	}
	return strings.TrimSpace(cmd.ReadFile(file))
}
