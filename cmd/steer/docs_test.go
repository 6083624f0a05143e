package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// pages returns the manual by path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(data)
	}
	return texts
}

// configSamples returns every YAML block of the manual, by page and position.
func configSamples(t *testing.T) map[string]string {
	t.Helper()
	samples := map[string]string{}
	for path, text := range pages(t) {
		for i, block := range regexp.MustCompile("(?ms)^```yaml\n(.*?)^```").FindAllStringSubmatch(text, -1) {
			samples[fmt.Sprint(filepath.Base(path), "-", i+1)] = block[1]
		}
	}
	if len(samples) == 0 {
		t.Fatal("the manual has no config sample")
	}
	return samples
}

// withConfig runs steer commands in a new repository, until one fails. A config that starts by naming the
// user's file is put there.
func withConfig(t *testing.T, config string, commands ...string) (output string, err error) {
	t.Helper()
	home, name := t.TempDir(), "app/.steer.yaml"
	if strings.HasPrefix(config, "# ~/.config/steer/config.yaml") {
		name = ".config/steer/config.yaml"
	}
	if err := os.CopyFS(home, fstest.MapFS{name: {Data: []byte(config)}, "app/README.md": {}, ".gitconfig": {Data: []byte(gitConfig)}}); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-ec", "git init -q -b work; git add .; git commit -qm start; steer "+strings.Join(commands, "; steer "))
	cmd.Dir, cmd.Env = filepath.Join(home, "app"), []string{"HOME=" + home, "PATH=" + binDir + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestConfigSamplesLoadAndPassTheirExamples(t *testing.T) {
	t.Parallel()
	for name, sample := range configSamples(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if out, err := withConfig(t, sample, "trust", "test"); err != nil || strings.Contains(out, "warning") {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	manual := pages(t)
	link, heading := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	slug := strings.NewReplacer(" ", "-", "`", "", ",", "", "'", "", ":", "", ".", "")
	for path, text := range manual {
		for _, m := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			_, err := os.Stat(target)
			found := m[2] == "" || slices.ContainsFunc(heading.FindAllStringSubmatch(manual[target], -1), func(h []string) bool {
				return slug.Replace(strings.ToLower(h[1])) == m[2]
			})
			if err != nil || !found {
				t.Errorf("%s: the link %s leads nowhere", path, m[0][1:])
			}
		}
	}
}

// The README's transcripts are what a new user sees in a repository with no config.
func TestReadmeShowsRealBlocks(t *testing.T) {
	t.Parallel()
	blocks := regexp.MustCompile("(?ms)^```console\n\\$ (.*?)\n(.*?)^```").FindAllStringSubmatch(pages(t)["../../README.md"], -1)
	if len(blocks) == 0 {
		t.Fatal("the README has no transcript")
	}
	for _, block := range blocks {
		out, err := withConfig(t, "", "install --no-agents >/dev/null; git switch -qc main; "+block[1])
		if err == nil || out != block[2] {
			t.Errorf("%s ended with %v, and printed:\n%s", block[1], err, out)
		}
	}
}
