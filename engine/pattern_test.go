package engine

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dlclark/regexp2"
)

// The shortcut that spares compiling a pattern must never change its answer.
func TestShortcutAgreesWithTheRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(parts []string, most int) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		return text.String()
	}
	syntax := []string{
		"a", "a", "b", "b", "ab", "B", " ", "-", "é", "^", "$", ".", "*", "+", "?", "|", "(", ")", "(?:", "(?i)", "(?x)", "(?m)", "(?!", "(?<=",
		"(a|b)", "(ab|)", "[ab]", "[(]", "[|]", "[]|]", "[^a]", "{0}", "{0,1}", "{2}", `\b`, `\s`, `\(`, `\|`, `\.`, `\1`, "#", "(?#(|)", "(?#)",
	}
	valid, matches := 0, 0
	for range 30_000 {
		source := join(syntax, 6)
		oracle, err := regexp2.Compile(source, regexp2.RE2)
		if err != nil {
			continue
		}
		valid++
		p, c := newPattern(source, 0), (&Engine{}).newCheck(Request{})
		for range 12 {
			text := join([]string{"a", "b", "ab", "B", " ", "-", "é", "(", "|", ".", "\n"}, 5)
			want, _ := oracle.MatchString(text)
			if got := p.match(c, text); got != TruthOf(want) {
				t.Fatalf("%q on %q is %v", source, text, got)
			}
			matches += int(TruthOf(want))
		}
	}
	if valid < 5000 || matches < 5000 {
		t.Errorf("only %d valid patterns and %d matches", valid, matches)
	}
}
