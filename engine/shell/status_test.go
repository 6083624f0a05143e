package shell_test

import (
	"testing"

	"github.com/steer/steer/engine/shell"
)

func TestWhatSuccessProves(t *testing.T) {
	for script, want := range map[string]bool{
		"setsid check":                     true,
		"setsid -fw check":                 true,
		"setsid -f check":                  false,
		"trap 'echo bye' EXIT; check":      true,
		"trap 'exit 130' INT; check":       true,
		"trap '(exit 0)' EXIT; check":      true,
		"trap 'exit 0' EXIT; check":        false,
		"f() { exit 0; }; trap f 0; check": false,
	} {
		result, err := shell.Walk(script, shell.Options{Visit: func(c *shell.Command) error {
			if c.Name == "check" {
				c.Set("passed", "yes")
				c.Expect(shell.Either)
			}
			return nil
		}})
		if got := result.Fact("passed") == "yes"; err != nil || got != want {
			t.Errorf("%s: proven = %v, %v; want %v", script, got, err, want)
		}
	}
}
