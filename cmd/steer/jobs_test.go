package main_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var chaosRounds = flag.Int("chaos-rounds", 18, "commits for each seed of TestNoEditIsLost")

// The fixer overwrites bytes where they stand. One that read a file and wrote it back would itself lose
// an edit when it runs in place, and the test is about what steer does.
const chaosConfig = `hooks:
  pre-commit:
    - name: spell
      glob: "*.txt"
      fix: true
      run: |
        echo $PPID >"$HOME/hook"
        perl -e 'for (@ARGV) { open F, "+<", $_ or die; read F, $start, 3; seek F, 0, 0; print F "the" if $start eq "raw"; close F }' {files}
    - {name: check, glob: "*.txt", run: "! grep raw {files}"}
`

// TestNoEditIsLost commits while another writer edits files, and kills the hook or git at random moments.
// Every line must stay in its working file, and no commit may hold one that was not staged.
func TestNoEditIsLost(t *testing.T) {
	if _, err := exec.LookPath("perl"); err != nil {
		t.Skip("perl is not installed")
	}
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			c := &chaos{T: t, random: rand.New(rand.NewPCG(seed, 1)), home: t.TempDir(), dir: t.TempDir()}
			c.check(os.WriteFile(filepath.Join(c.home, ".gitconfig"), []byte(gitConfig), 0o644))
			c.check(os.WriteFile(filepath.Join(c.dir, ".steer.yaml"), []byte(chaosConfig), 0o644))
			c.run("git", "init", "-q", "-b", "work")
			c.run(filepath.Join(binDir, "steer"), "install", "--no-agents")
			for round := range *chaosRounds {
				c.round(round)
			}
			t.Logf("%d of %d commits were made", c.made, *chaosRounds)
		})
	}
}

type chaos struct {
	*testing.T
	random    *rand.Rand
	home, dir string
	span      time.Duration // how long the last undisturbed commit took
	made      int
}

func (c *chaos) check(err error) {
	if err != nil {
		c.Error(err)
	}
}

func (c *chaos) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = c.dir, []string{"HOME=" + c.home, "TMPDIR=" + c.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func (c *chaos) run(program string, args ...string) string {
	out, err := c.command(program, args...).CombinedOutput()
	if err != nil {
		c.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return string(out)
}

// add appends a line, or saves the file anew with it as an editor does.
func (c *chaos) add(name, line string, anew bool) {
	path := filepath.Join(c.dir, name)
	if anew {
		text, err := os.ReadFile(path)
		c.check(err)
		c.check(os.WriteFile(path+"~", append(text, line...), 0o644))
		c.check(os.Rename(path+"~", path))
		return
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	c.check(err)
	_, err = file.WriteString(line)
	c.check(err)
	c.check(file.Close())
}

func (c *chaos) round(round int) {
	const rest = " first line\n2\n3\n4\n"
	names := []string{fmt.Sprint(round, "a.txt"), fmt.Sprint(round, "b.txt"), fmt.Sprint(round, "untracked")}
	staged, want := names[:2], map[string]string{}
	for _, name := range names {
		c.add(name, "raw"+rest, false)
		want[name] = rest
	}
	c.run("git", append([]string{"add"}, staged...)...)
	if c.random.IntN(3) > 0 {
		c.add(names[0], "unstaged\n", false)
		want[names[0]] += "unstaged\n"
	}
	os.RemoveAll(filepath.Join(c.home, "hook"))
	commit := c.command("git", "commit", "-q", "-m", "round")
	var output strings.Builder
	commit.Stderr, commit.SysProcAttr = &output, &syscall.SysProcAttr{Setpgid: true}
	started := time.Now()
	c.check(commit.Start())

	var meddling sync.WaitGroup
	var editing sync.Mutex
	sometime := func(act func()) {
		delay := time.Duration(c.random.Float64() * float64(c.span))
		meddling.Go(func() { time.Sleep(delay); act() })
	}
	for i := range c.random.IntN(6) {
		name, anew := names[c.random.IntN(len(names))], c.random.IntN(2) == 0
		sometime(func() {
			editing.Lock()
			defer editing.Unlock()
			line := fmt.Sprintf("edit %d\n", i)
			c.add(name, line, anew)
			want[name] += line
		})
	}
	killed := round%3 > 0
	if killed {
		signal, whole := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT}[c.random.IntN(3)], c.random.IntN(2) == 0
		sometime(func() {
			text, _ := os.ReadFile(filepath.Join(c.home, "hook"))
			pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
			if group, _ := syscall.Getpgid(pid); whole || pid == 0 || group != commit.Process.Pid {
				pid = -commit.Process.Pid
			}
			_ = syscall.Kill(pid, signal) // the commit may be over
		})
	}
	err := commit.Wait()
	took := time.Since(started)
	meddling.Wait()
	_ = syscall.Kill(-commit.Process.Pid, syscall.SIGKILL) // whatever git a killed hook had started
	if !killed {
		c.span = took
	}

	for _, name := range names {
		if got, _ := os.ReadFile(filepath.Join(c.dir, name)); !slices.Contains([]string{"raw" + want[name], "the" + want[name]}, string(got)) {
			c.Fatalf("round %d: %s holds %q, want it to end in %q\n%s", round, name, got, want[name], &output)
		}
	}
	// A git that is killed leaves its own locks.
	for _, lock := range []string{"index.lock", "HEAD.lock", "refs/heads/work.lock", "AUTO_MERGE.lock", "packed-refs.lock"} {
		os.RemoveAll(filepath.Join(c.dir, ".git", lock))
	}
	for _, name := range staged {
		if got := c.run("git", "show", ":"+name); got != "the"+rest && got != "raw"+rest {
			c.Fatalf("round %d: the index has %q for %s\n%s", round, got, name, &output)
		}
		if err == nil {
			if got := c.run("git", "show", "HEAD:"+name); got != "the"+rest {
				c.Fatalf("round %d: the commit has %q for %s\n%s", round, got, name, &output)
			}
		}
	}
	if err == nil {
		c.made++
		return
	}
	// A check that runs in place may see an editor save the unfixed text again.
	if !killed && !strings.Contains(output.String(), "failed: check") {
		c.Fatalf("round %d: %v\n%s", round, err, &output)
	}
	c.run("git", append([]string{"rm", "-qf", "--cached"}, staged...)...)
}
