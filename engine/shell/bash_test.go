package shell_test

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/steer/steer/engine/shell"
)

var (
	firstSeed = flag.Uint64("seed", 0, "first seed of the generated scripts")
	seeds     = flag.Uint64("seeds", 100, "how many scripts to generate")
)

// standIns record their directory, name and arguments, and do nothing else of note. The first argument is a serial number.
var standIns = map[string]string{
	"rec":   "",
	"say":   "echo said",
	"maybe": "exit $(($1 % 2))",
	"twice": `for n in 1 2; do [ -e "$ROOT/.$1.$n" ] || { : >"$ROOT/.$1.$n"; exit 0; }; done; exit 1`,
}

const (
	wordEnd   = "\x1f"
	recordEnd = "\x1e"
	recorder  = "#!/bin/sh\nIFS='" + wordEnd + "'\nprintf '%s' \"$PWD$IFS${0##*/}$IFS$*$IFS" + recordEnd + "\" >>\"$ROOT/.log\"\n"
)

// sandbox is a directory tree, with a PATH that holds only the stand-ins and a few harmless programs.
type sandbox struct{ root, bin string }

func newBin(t *testing.T) string {
	bin := t.TempDir()
	for name, rest := range standIns {
		check(t, os.WriteFile(filepath.Join(bin, name), []byte(recorder+rest+"\n"), 0o755))
	}
	for _, name := range strings.Fields("bash sh zsh env timeout nice nohup xargs find cat mkdir basename") {
		if path, err := exec.LookPath(name); err == nil {
			check(t, os.Symlink(path, filepath.Join(bin, name)))
		}
	}
	return bin
}

func newSandbox(t *testing.T, bin string) sandbox {
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	for _, dir := range []string{"a/b", "c d", "home"} {
		check(t, os.MkdirAll(filepath.Join(root, dir), 0o755))
	}
	check(t, os.Symlink(bin, filepath.Join(root, "bin")))
	check(t, os.WriteFile(filepath.Join(root, "note"), []byte("first\n"), 0o644))
	return sandbox{root, bin}
}

func (s sandbox) need(t *testing.T, programs ...string) {
	for _, name := range programs {
		if _, err := os.Stat(filepath.Join(s.bin, name)); err != nil {
			t.Skipf("%s is not installed", name)
		}
	}
}

func (s sandbox) env() []string {
	return []string{"PATH=" + s.bin, "ROOT=" + s.root, "HOME=" + s.root + "/home", "PWD=" + s.root, "LC_ALL=C.UTF-8", "b=inherited"}
}

// run returns the record of each stand-in that a real shell ran.
func (s sandbox) run(t *testing.T, stdin, program string, args ...string) []string {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join(s.bin, program), args...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.root, s.env(), strings.NewReader(stdin)
	if _, err := cmd.CombinedOutput(); cmd.ProcessState == nil || ctx.Err() != nil { // any exit status will do
		t.Fatalf("%s %q: %v", program, args, err)
	}
	log, _ := os.ReadFile(filepath.Join(s.root, ".log")) // absent if nothing ran
	check(t, os.RemoveAll(filepath.Join(s.root, ".log")))
	records := strings.Split(string(log), recordEnd)
	return records[:len(records)-1]
}

// compare fails for each command that the shell runs and the walker does not report.
// It returns how many ran, and how many of those were reported with nothing Unknown.
func (s sandbox) compare(t *testing.T, program, script string) (ran, exact int) {
	var reported []string
	_, err := shell.Walk(script, shell.Options{Dir: s.root, Env: s.env(), Params: []string{"name", "p1"}, Zsh: program == "zsh",
		Visit: func(c *shell.Command) error {
			c.Inert() // nothing on PATH makes files unseen
			if c.Name == "cd" || c.Name == "pushd" || c.Name == "popd" {
				c.Expect(shell.Either) // where the walker cannot tell, it would presume success
			}
			if _, ok := standIns[c.Name]; ok {
				if c.Name != "say" {
					c.Print("")
				}
				reported = append(reported, c.Dir+wordEnd+c.Name+wordEnd+strings.Join(c.Args[1:], wordEnd)+wordEnd)
				if c.Name == "maybe" || c.Name == "twice" {
					c.Expect(shell.Either)
				}
			}
			return nil
		}})
	if err != nil {
		t.Errorf("%v\n%s", err, script)
		return 0, 0
	}
	if i := slices.IndexFunc(reported, func(r string) bool { return serial(r) == "0" }); i >= 0 {
		t.Errorf("prose was taken for a command: %q\n%s", reported[i], script)
	}
	for _, record := range s.run(t, "", program, "-c", script, "name", "p1") {
		if ran++; slices.Contains(reported, record) {
			exact++
			continue
		}
		near := slices.DeleteFunc(slices.Clone(reported), func(r string) bool { return serial(r) != serial(record) })
		if !slices.ContainsFunc(near, func(r string) bool { return covers(r, record) }) {
			show := strings.NewReplacer(wordEnd, "|", s.root, "$ROOT", shell.Unknown, "<unknown>").Replace
			t.Errorf("%s ran %q\nreported %q\n%s", program, show(record), show(strings.Join(slices.Compact(near), "  ")), script)
			break
		}
	}
	return ran, exact
}

func serial(record string) string { return strings.Split(record, wordEnd)[2] }

// covers lets Unknown stand for any text, and a wholly Unknown word for any number of words.
func covers(report, record string) bool {
	var expr strings.Builder
	for word := range strings.SplitAfterSeq(report, wordEnd) {
		if strings.ReplaceAll(word, shell.Unknown, "") == wordEnd && word != wordEnd {
			expr.WriteString("(.*" + wordEnd + ")?")
		} else {
			expr.WriteString(strings.ReplaceAll(regexp.QuoteMeta(word), shell.Unknown, ".*"))
		}
	}
	return regexp.MustCompile("(?s)^" + expr.String() + "$").MatchString(record)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestEveryCommandThatRunsIsReported tries more scripts with -seeds N, and one alone with -seed N -seeds 1.
func TestEveryCommandThatRunsIsReported(t *testing.T) {
	bin := newBin(t)
	probe := newSandbox(t, bin)
	if probe.need(t, "bash", "timeout", "xargs", "find"); len(probe.run(t, "", "bash", "-c", "((BASH_VERSINFO > 4)) && rec 1")) == 0 {
		t.Skip("the scripts need bash 5")
	}
	var ran, exact int
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run("seed"+strconv.FormatUint(seed, 10), func(t *testing.T) {
			r, e := newSandbox(t, bin).compare(t, "bash", generate(seed))
			ran, exact = ran+r, exact+e
		})
	}
	t.Logf("%d commands ran; %d were reported exactly", ran, exact)
	// A walker that called everything Unknown would cover every command.
	if *seeds >= 100 && exact < ran*3/4 {
		t.Errorf("only %d of %d commands were reported with nothing Unknown", exact, ran)
	}
}
