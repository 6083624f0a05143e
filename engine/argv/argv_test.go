package argv_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/steer/steer/engine/argv"
)

func spec(style argv.Style) *argv.Spec {
	return &argv.Spec{Style: style, Flags: "C= v|verbose", Subs: []argv.Spec{
		{Name: "send|s", Flags: "f|force force-with-lease? n|dry-run\n\tm|message= no-verify soft hard S|sign? é"},
		{Name: "run", Flags: "e|env=", InOrder: true},
		{Name: "remote", Subs: []argv.Spec{{Name: "add|new", Flags: "t|track="}}},
	}}
}

// show writes a line as "subcommands [global flags] [flags] [operands]". A flag that is off starts with "!".
func show(line *argv.Line) string {
	flags := func(list []argv.Flag) (names []string) {
		for _, flag := range list {
			name := flag.Name()
			if flag.Off {
				name = "!" + name
			} else if flag.Value != "" {
				name += "=" + flag.Value
			}
			names = append(names, name)
		}
		return names
	}
	return fmt.Sprint(strings.Join(line.Sub, " "), " ", flags(line.Global), flags(line.Flags), line.Operands)
}

func TestParse(t *testing.T) {
	for _, row := range []struct {
		style       argv.Style
		words, want string
	}{
		{argv.Getopt, "", " [] [] []"},
		{argv.Getopt, "-C send s a -f b", "send [C=send] [force] [a b]"},
		{argv.Getopt, "other send", " [] [] [other send]"},
		{argv.Getopt, "remote new -tx a", "remote add [] [track=x] [a]"},
		{argv.Getopt, "send -fnm text -mf -éx", "send [] [force dry-run message=text message=f é x] []"},
		{argv.Getopt, "send -m --force --message -f --message= a", "send [] [message=--force message=-f message] [a]"},
		{argv.Getopt, "send -m", "send [] [message] []"},
		{argv.Getopt, "send -S a -Sb --sign c --sign=d", "send [] [sign sign=b sign sign=d] [a c]"},
		{argv.Getopt, "send --ha --force-w --forc --force --mess x", "send [] [hard force-with-lease forc force message=x] []"},
		{argv.Getopt, "send - -- -f --", "send [] [] [- -f --]"},
		{argv.Getopt, "send --no-force", "send [] [no-force] []"},
		{argv.Getopt, "send --x|force --=a", "send [] [x¦force =a] []"},
		{argv.Getopt, "run -e a b -e c", "run [] [env=a] [b -e c]"},
		{argv.Git, "send --no-force --no-dry --no-message a", "send [] [!force !dry-run !message] [a]"},
		{argv.Git, "send --no-veri --verify", "send [] [no-verify !no-verify] []"},
		{argv.Git, "send --end-of-options -f", "send [] [] [-f]"},
		{argv.Cobra, "-m send send -f", "send [] [message=send force] []"},
		{argv.Cobra, "remote -t x add", "remote add [] [track=x] []"},
		{argv.Cobra, "-v send --force=false -n=0 -fm=x --ha", "send [] [v !force !dry-run force message=x ha] []"},
		{argv.Cobra, "send --force false", "send [] [force] [false]"},
		{argv.Exact, "send -force -fn --ha -message x", "send [] [force fn ha message=x] []"},
	} {
		if got := show(spec(row.style).Parse(strings.Fields(row.words))); got != row.want {
			t.Errorf("style %d, %q:\n got %s\nwant %s", row.style, row.words, got, row.want)
		}
	}
}

func TestLastFlagWins(t *testing.T) {
	line := spec(argv.Git).Parse(strings.Fields("send -f --no-force --no-dry-run -n --hard --soft -m a --no-message -m b -m c x -- y"))
	value, _ := line.Value("m")
	_, forced := line.Value("force")
	for _, row := range []struct{ name, got, want string }{
		{"Has", fmt.Sprint(line.Has("f"), line.Has("no-force"), line.Has("sign", "n"), line.Has("no-dry-run"), line.Has("no-sign")), "false true true false false"},
		{"Value", fmt.Sprint(value, " ", forced), "c false"},
		{"Values", fmt.Sprint(line.Values("message")), "[b c]"},
		{"Last", line.Last("hard", "soft") + "," + line.Last("force") + "," + line.Last("sign"), "soft,,"},
		{"Operand", fmt.Sprint(line.Operand(1), ",", line.Operand(2), ",", line.Dashes), "y,,1"},
		{"Is", fmt.Sprint(line.Is("send"), line.Is("s"), line.Is()), "true false false"},
		{"FlagNames", fmt.Sprint(spec(argv.Git).FlagNames()), "[C v verbose]"},
	} {
		if row.got != row.want {
			t.Errorf("%s: got %s, want %s", row.name, row.got, row.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for style, text := range []string{"-C x send -fm a --sign=b -- c", "send --no-forc --end-of-options -f", "-t x remote add -f=false", "run -env a b"} {
		f.Add(uint8(style), "f|force m= c?", text)
	}
	f.Fuzz(func(t *testing.T, style uint8, table, text string) {
		s, words := spec(argv.Style(style%4)), strings.Split(text, " ")
		s.Flags += " " + table // users write tables too
		line := s.Parse(words)
		if !slices.Equal(words, strings.Split(text, " ")) {
			t.Fatalf("the words were changed to %q", words)
		}
		if line.Dashes < -1 || line.Dashes > len(line.Operands) {
			t.Fatalf("Dashes is %d with operands %q", line.Dashes, line.Operands)
		}
		rest := words
		for _, operand := range line.Operands {
			i := slices.Index(rest, operand)
			if i < 0 {
				t.Fatalf("the operands %q are not among the words, in order", line.Operands)
			}
			rest = rest[i+1:]
		}
		for _, flag := range line.Flags {
			if !flag.Is(flag.Name()) {
				t.Fatalf("%+v does not answer to its own name", flag)
			}
		}
		// A word that the table does not list must not pass for one that it does.
		if table == "" && line.Has("hard") && !strings.Contains(text, "-h") && !strings.Contains(text, "-no-h") {
			t.Fatalf("%q gives --hard", text)
		}
	})
}
