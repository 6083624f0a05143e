package githubplugin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/shell"
)

// followAlias has the walker follow one of the user's gh aliases to the command that it stands for.
func followAlias(cmd *shell.Command, line *argv.Line) {
	if len(line.Operands) == 0 {
		return
	}
	name, end := append(slices.Clone(line.Sub), line.Operands[0]), len(line.Sub)+2
	if expansion, ok := aliases(cmd)[strings.Join(name, " ")]; ok && slices.Equal(cmd.Args[1:end], name) {
		nested := expand(expansion, cmd.Args[end:])
		nested.Origin, nested.Tail = "the gh alias "+strings.Join(name, " "), true
		cmd.Run(nested)
	}
}

// aliases reads gh's config. With one that cannot be parsed, gh runs nothing.
func aliases(cmd *shell.Command) map[string]string {
	base := cmp.Or(cmd.Getenv("XDG_CONFIG_HOME"), cmd.Getenv("HOME")+"/.config")
	var settings struct{ Aliases map[string]string }
	text := cmd.ReadFile(cmp.Or(cmd.Getenv("GH_CONFIG_DIR"), base+"/gh") + "/config.yml")
	if !shell.Known(text) || yaml.Unmarshal([]byte(text), &settings) != nil {
		return nil
	}
	return settings.Aliases
}

// expand returns what an alias runs. After "!" that is a shell script. Otherwise it is gh again, with
// arguments in place of $1 to $9, and those that are left over at the end.
func expand(expansion string, args []string) shell.Nested {
	if script, ok := strings.CutPrefix(expansion, "!"); ok {
		return shell.Nested{Script: script, Args: append([]string{"--"}, args...)}
	}
	var placeholders []string
	used := 0
	for i, arg := range args[:min(len(args), 9)] {
		if mark := "$" + strconv.Itoa(i+1); strings.Contains(expansion, mark) {
			placeholders, used = append(placeholders, mark, arg), i+1
		}
	}
	words := splitWords(strings.NewReplacer(placeholders...).Replace(expansion))
	return shell.Nested{Args: slices.Concat([]string{"gh"}, words, args[used:])}
}

// splitWords splits at white space, heeding quotes and backslashes. No shell reads an alias, so nothing else is syntax.
func splitWords(text string) []string {
	var (
		words            []string
		word             strings.Builder
		quote            rune
		started, escaped bool
	)
	for _, r := range text + " " {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case r == '\\' && quote != '\'':
			started, escaped = true, true
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			started, quote = true, r
		case quote != 0 || !strings.ContainsRune(" \t\r\n", r):
			word.WriteRune(r)
			started = true
		case started:
			words, started = append(words, word.String()), false
			word.Reset()
		}
	}
	return words
}
