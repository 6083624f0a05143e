package gitplugin

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/steer/steer/engine/argv"
)

// helpRow matches an option in the output of --help-all: its letter, its name, and how it takes a value.
var helpRow = regexp.MustCompile(`(?m)^    (?:-([0-9A-Za-z])(?:, )?)?(?:--(?:\[no-\])?([0-9a-z-]+))?(\[| [<(.]| \S+(?:  |$))?`)

// TestFlagTablesMatchGit holds every table against the options that the git on PATH lists.
func TestFlagTablesMatchGit(t *testing.T) {
	dir := t.TempDir()
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
		out, _ := cmd.CombinedOutput() // help ends with status 129
		return string(out)
	}
	git("init")
	if strings.Contains(git("add", "--help-all"), "legacy-stash-p") {
		t.Skip("this git is older than the tables")
	}
	var check func(path []string, spec *argv.Spec)
	check = func(path []string, spec *argv.Spec) {
		for i := range spec.Subs {
			check(append(slices.Clip(path), spec.Subs[i].MainName()), &spec.Subs[i])
		}
		if spec.Flags == "" || len(path) == 0 || spec.Subs != nil {
			return
		}
		t.Run(strings.Join(path, " "), func(t *testing.T) {
			help, rows := git(append(path, "--help-all")...), 0
			if strings.Contains(help, "git config set") { // each of its verbs lists its own
				help = git("config", "get", "--help-all") + git("config", "set", "--help-all") + git("config", "list", "--help-all")
			}
			for _, row := range helpRow.FindAllStringSubmatch(help, -1) {
				if short, long := row[1], row[2]; short+long != "" {
					checkOption(t, spec, short, long, row[3])
					rows++
				}
			}
			if rows == 0 {
				t.Error("git listed no options")
			}
		})
	}
	check(nil, &grammar)
}

func checkOption(t *testing.T, table *argv.Spec, short, long, value string) {
	t.Helper()
	spec := argv.Spec{Style: argv.Git, Flags: table.Flags}
	var rows []string
	for _, word := range []string{"-" + short, "--" + long} {
		if strings.Trim(word, "-") == "" {
			continue
		}
		line := spec.Parse([]string{word, "next"})
		flag := line.Flags[0]
		if !slices.Contains(spec.FlagNames(), flag.Name()) {
			t.Errorf("%s is not in the table", word)
		}
		if want := strings.HasPrefix(value, " "); want != (flag.Value == "next") {
			t.Errorf("%s takes the next word: got %v, want %v", word, !want, want)
		}
		rows = append(rows, flag.Names)
	}
	if len(slices.Compact(rows)) > 1 {
		t.Errorf("-%s and --%s are one option", short, long)
	}
	if short != "" && value == "[" && len(spec.Parse([]string{"-" + short + "xy"}).Flags) != 1 {
		t.Errorf("-%s takes the rest of its word", short)
	}
}

// TestOwnCommandsAreNotAliases guards the lists of commands for which no alias is looked up.
func TestOwnCommandsAreNotAliases(t *testing.T) {
	out, err := exec.Command("git", "--list-cmds=main").Output()
	if err != nil {
		t.Fatal(err)
	}
	names := strings.Fields(readOnly + untracked)
	for _, sub := range grammar.Subs {
		names = append(names, strings.Split(sub.Name, "|")...)
	}
	for _, name := range names {
		if name != "lfs" && !slices.Contains(strings.Fields(string(out)), name) {
			t.Errorf("git has no command %s, so an alias can have that name", name)
		}
	}
}
