package githubplugin

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/steer/steer/engine/argv"
)

// ghHelp returns a command's help, which gh gives without a login or a host.
func ghHelp(t *testing.T, path ...string) string {
	t.Helper()
	cmd := exec.Command("gh", append(path, "--help")...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"HOME=" + cmd.Dir, "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=0", "DO_NOT_TRACK=1", "NO_COLOR=1"}
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return string(out)
}

// The table may know more than the installed gh, which can be any version, but never less and never otherwise.
func TestGrammarAgreesWithGh(t *testing.T) {
	if _, err := exec.LookPath("gh"); err != nil {
		t.Skip("gh is not installed")
	}
	commandLine := regexp.MustCompile(`(?m)^  ([a-z-]+): `)
	for _, group := range grammar.Subs {
		t.Run(group.Name, func(t *testing.T) {
			t.Parallel()
			if !strings.Contains(ghHelp(t), "\n  "+group.Name+":") {
				t.Skip("this gh is older than the command")
			}
			commands := commandLine.FindAllStringSubmatch(ghHelp(t, group.Name), -1)
			if len(commands) == 0 {
				t.Fatal("the help lists no command")
			}
			for _, command := range commands {
				if spec := group.Find(command[1]); spec == nil {
					t.Errorf("the table lacks the command %s", command[1])
				} else if spec.Flags != "" {
					compareWithHelp(t, group, spec)
				}
			}
		})
	}
}

func compareWithHelp(t *testing.T, group argv.Spec, spec *argv.Spec) {
	name := spec.MainName()
	help := ghHelp(t, group.Name, name)
	if _, aliases, ok := strings.Cut(help, "\nALIASES\n"); ok {
		aliases, _, _ = strings.Cut(aliases, "\n")
		for alias := range strings.SplitSeq(aliases, ",") {
			if words := strings.Fields(alias); group.Find(words[len(words)-1]) != spec {
				t.Errorf("%s: the table lacks the alias %q", name, alias)
			}
		}
	}
	flags := regexp.MustCompile(`(?m)^  (?:-(\w), |    )--([a-z-]+)( \S+)?  `).FindAllStringSubmatch(help, -1)
	if len(flags) < 2 {
		t.Errorf("%s: found only %q in the help", name, flags)
	}
	for _, flag := range flags {
		row := strings.TrimPrefix(flag[1]+"|"+flag[2], "|")
		if flag[3] != "" {
			row += "="
		}
		if row != "help" && !slices.Contains(strings.Fields(spec.Flags), row) {
			t.Errorf("%s: the table lacks the flag %s", name, row)
		}
	}
}
