package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/steer/steer/engine/config"
)

// toy has the leaves yes, no and maybe, which give that answer, and boom, which panics.
func toy() Plugin {
	answer := func(t Truth) Predicate { return Predicate{Compile: Boolean(func(*Action) Truth { return t })} }
	return Plugin{Name: "toy", Default: true, Predicates: map[string]Predicate{
		"yes": answer(True), "no": answer(False), "maybe": answer(Unknown),
		"boom": {Compile: func(*config.Node) Test { return func(*Action) Truth { panic("boom") } }},
	}}
}

// withConfig returns an engine whose user config is the text.
func withConfig(t testing.TB, text string) *Engine {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("XDG_DATA_HOME", dir)
	t.Setenv("XDG_STATE_HOME", dir)
	if err := os.CopyFS(dir, fstest.MapFS{filepath.Join("steer", "config.yaml"): {Data: []byte(text)}}); err != nil {
		t.Fatal(err)
	}
	e := OpenThorough([]Plugin{toy()})
	if e.Problems != nil {
		t.Fatal(e.Problems)
	}
	return e
}

func blockedBy(e *Engine, script string) string {
	if block := e.Script(script, Request{Layer: AgentLayer, Dir: "/"}).Block; block != nil {
		return block.Rule
	}
	return ""
}

func TestUnknownLeansTowardsABlock(t *testing.T) {
	const lenient = "maybe: {value: true, onUnknown: allow}"
	for _, tc := range []struct {
		when           string
		fires, exempts bool
	}{
		{"yes: true", true, true},
		{"yes: false", false, false},
		{"yes: true, no: true", false, false},
		{"maybe: true", true, false},
		{"maybe: false", true, false},
		{"maybe: true, no: true", false, false},
		{"not: {maybe: true}", true, false},
		{"not: {not: {maybe: true}}", true, false},
		{"not: {maybe: true, no: true}", true, true},
		{"not: [{no: true}, {yes: true}]", false, false},
		{"any: [{maybe: true}, {no: true}]", true, false},
		{"any: [{maybe: true}, {yes: true}]", true, true},
		{lenient, false, false},
		{"not: {" + lenient + "}", false, false},
	} {
		rule := withConfig(t, "rules: [{name: r, command: x, reason: r, when: {"+tc.when+"}}]")
		if got := blockedBy(rule, "x") != ""; got != tc.fires {
			t.Errorf("a rule when {%s}: fires is %v", tc.when, got)
		}
		exemption := withConfig(t, "rules: [{name: r, command: x, reason: r}]\nexemptions: [{rule: r, when: {"+tc.when+"}}]")
		if got := blockedBy(exemption, "x") == ""; got != tc.exempts {
			t.Errorf("an exemption when {%s}: exempts is %v", tc.when, got)
		}
	}
}

func TestPartlyKnownValueMatchesOnlyWhateverTheRestIs(t *testing.T) {
	for pattern, want := range map[string]bool{`^tmp-`: true, `\.log$`: true, `^tmp-.\.log$`: false, `^(?!.*secret)`: false, `^[^/]*$`: false} {
		e := withConfig(t, "rules: [{name: r, command: x, reason: r}]\nexemptions: [{rule: r, when: {arg: '"+pattern+"'}}]")
		if got := blockedBy(e, `x "tmp-$(name).log"`) == ""; got != want {
			t.Errorf("%s: exempts is %v", pattern, got)
		}
	}
}

func TestFirstRuleThatIsNotLiftedWins(t *testing.T) {
	e := withConfig(t, `rules:
  - {name: first, pattern: ^x, noOverride: false, reason: r}
  - {name: second, pattern: ^x y, reason: r}
  - {name: faulty, pattern: ^z, when: {boom: true}, reason: r}`)
	for script, want := range map[string]string{
		"x y":                                      "first",
		"x y # steering-override: first - why":     "second",
		"x # steering-override: first - why":       "",
		"# steering-override: first - why\nx":      "",
		"x # steering-override: first - why\nx":    "first",
		"STEER_OVERRIDE='first: why' x":            "",
		"STEER_OVERRIDE='first: why' x; x":         "first",
		"STEER_SKIP=all x":                         "first",
		"x '# steering-override: first - why'":     "first",
		"x <<E\n# steering-override: first - y\nE": "first",
		"z": "internal-error",
	} {
		if got := blockedBy(e, script); got != want {
			t.Errorf("%q is blocked by %q, want %q", script, got, want)
		}
	}
}

func TestParseOverride(t *testing.T) {
	for text, want := range map[string]override{
		": a-b — the reason": {"a-b", "the reason"},
		"a-b–why":            {"a-b", "why"},
		" a-b -- why - not":  {"a-b", "why - not"},
		"a-b: why\r\n":       {"a-b", "why"},
		"a-b@git: 理由":        {"a-b", "理由"},
		"a-b":                {"a-b", ""},
		"a-b — ...":          {"a-b", ""},
		"a-b — <reason>":     {"a-b", ""},
	} {
		if got := parseOverride(text); got != want {
			t.Errorf("parseOverride(%q) = %q, want %q", text, got, want)
		}
	}
}

func BenchmarkScript(b *testing.B) {
	for _, rules := range []int{15, 150, 1500} {
		for _, commands := range []int{10, 100, 1000} {
			text := "rules:\n"
			for i := range rules {
				text += fmt.Sprintf("  - {name: r%d, pattern: '^make deploy-%[1]d\\b', reason: r}\n", i)
			}
			e, script := withConfig(b, text), strings.Repeat("go test ./... | tail -n 20\n", commands/2)
			b.Run(fmt.Sprintf("rules=%d/commands=%d", rules, commands), func(b *testing.B) {
				for b.Loop() {
					blockedBy(e, script)
				}
			})
		}
	}
}
