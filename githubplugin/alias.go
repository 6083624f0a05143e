package githubplugin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"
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
	var settings struct{ Aliases map[string]string }
	text := cmd.ReadFile(cmp.Or(cmd.Getenv("GH_CONFIG_DIR"), configHome(cmd)+"/gh") + "/config.yml")
	if !shell.Known(text) || yaml.Unmarshal([]byte(text), &settings) != nil {
		return nil
	}
	return settings.Aliases
}

func configHome(cmd *shell.Command) string {
	return cmp.Or(cmd.Getenv("XDG_CONFIG_HOME"), cmd.Getenv("HOME")+"/.config")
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
	// gh splits with this library too, and runs nothing if that fails.
	words, _ := shlex.Split(strings.NewReplacer(placeholders...).Replace(expansion))
	return shell.Nested{Args: slices.Concat([]string{"gh"}, words, args[used:])}
}
