package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// lab is the scratch directory, and the environment of everything that runs in it.
type lab struct {
	dir, steer, bash string
	runs             int
	env              []string
	repos            int
}

func newLab(dir, steer string, runs int) *lab {
	dir, err := filepath.EvalSymlinks(dir)
	check(err)
	l := &lab{dir: dir, steer: steer, runs: runs}
	l.bash, err = exec.LookPath("bash")
	check(err)
	if steer == "" {
		l.steer = l.build("./cmd/steer")
	}
	l.steer, err = filepath.Abs(l.steer)
	check(err)
	path := filepath.Dir(l.bash)
	for _, program := range []string{"git", "node"} {
		if found, err := exec.LookPath(program); err == nil {
			path += ":" + filepath.Dir(found)
		}
	}
	l.env = []string{"HOME=" + l.path("home"), "PATH=" + path + ":/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1", "BENCH_BASH=" + l.bash}
	write(l.path("home", ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n")
	return l
}

func (l *lab) path(parts ...string) string { return filepath.Join(l.dir, filepath.Join(parts...)) }

// build compiles a package as a release is compiled, and copies it as `steer install` does:
// the file that the linker leaves starts more slowly than a copy.
func (l *lab) build(pkg string) string {
	linked, target := l.path("linked", filepath.Base(pkg)), l.path("bin", filepath.Base(pkg))
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", linked, pkg)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(cmd.Run())
	// In one write, and not through this process: its peak memory is counted into its children's.
	write(target, "")
	l.run(l.dir, "dd", "if="+linked, "of="+target, fmt.Sprint("bs=", 64<<20))
	return target
}

// peer returns the one file of an npm package that matches a glob under node_modules.
func (l *lab) peer(pkg, glob string) string {
	cmd := exec.Command("npm", "install", "--silent", "--ignore-scripts", "--prefix", l.path("peers"), pkg)
	if cmd.Stderr = os.Stderr; cmd.Run() != nil {
		check(fmt.Errorf("npm could not install %s; the suite `shim` needs no peer", pkg))
	}
	found, _ := filepath.Glob(l.path("peers", "node_modules", glob)) // the globs are constants
	if len(found) == 0 {
		check(fmt.Errorf("%s has no file %s", pkg, glob))
	}
	return found[0]
}

// repository makes a new repository on a feature branch, with the given files and so many others committed.
func (l *lab) repository(files map[string]string, others int) string {
	l.repos++
	dir := l.path(fmt.Sprint("repo", l.repos))
	for name, text := range files {
		write(filepath.Join(dir, name), text)
	}
	for i := range others {
		write(filepath.Join(dir, "src", fmt.Sprint(i/100), fmt.Sprint(i, ".txt")), fmt.Sprintln(i))
	}
	for _, args := range []string{"init -q -b main", "add .", "commit -q -m start", "switch -q -c work", "remote add origin git@github.com:acme/widgets.git"} {
		l.run(dir, append([]string{"git"}, strings.Fields(args)...)...)
	}
	return dir
}

func (l *lab) run(dir string, args ...string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, l.env
	if out, err := cmd.CombinedOutput(); err != nil {
		check(fmt.Errorf("%.200s in %s: %w\n%s", strings.Join(args, " "), dir, err, out))
	}
}

func write(path, text string) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o755))
}
