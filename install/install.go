// Package install creates, inspects and removes what steer puts on a machine: its binary, the shim, git hooks
// and the wiring of coding agents.
package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/gitplugin/repo"
	"github.com/steer/steer/shim"
)

// Report is what Install has set up.
type Report struct {
	ShimDir string   // holds the links named bash and zsh
	Hooks   []string // that steer runs in
	Kept    []string // the paths of other hooks, which keep running
	Gaps    []string // what is not protected, each with its fix

	binary string
}

// Lock waits until no other steer is changing what all repositories share. Where it cannot lock, it does not wait.
func Lock() (unlock func()) {
	dir, _ := config.DataDir() // what needs the directory reports that there is none
	_ = os.MkdirAll(dir, 0o755)
	file, err := os.Open(dir)
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	return func() { file.Close() }
}

// Machine sets up what all repositories share: the binary, the shim, and the hooks for a git whose own are switched off.
func Machine() (*Report, error) {
	binary, err := BinaryPath()
	if err != nil {
		return nil, err
	}
	if err := copySelf(binary); err != nil {
		return nil, err
	}
	report := &Report{binary: binary, ShimDir: shimDir(binary)}
	if err := linkShells(report.ShimDir, binary); err != nil {
		return nil, err
	}
	dir, err := shim.RulesDir()
	if err != nil {
		return nil, err
	}
	scripts := map[string]string{}
	for _, hook := range append([]string{"commit-msg"}, baseHooks...) {
		scripts[hook] = rulesScript(hook, binary)
	}
	return report, syncScripts(dir, scripts)
}

// Global reports whether wired agents are guarded outside the repositories where steer is installed too.
func Global() bool {
	path, err := dataPath(globalFile)
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}

// SetGlobal sets what Global reports.
func SetGlobal(on bool) error {
	path, err := dataPath(globalFile)
	switch {
	case err != nil:
		return err
	case on:
		return writeFile(path, []byte(`{"version":1}`+"\n"), 0o600)
	}
	return remove(path)
}

// Install sets a repository up, with all its work trees. Steer runs in the given hooks besides the usual three.
// Running it again changes only what is out of date.
func Install(r *repo.Repo, hooks []string) (*Report, error) {
	report, err := Machine()
	if err != nil {
		return nil, err
	}
	return report, installHooks(r, hooks, report)
}

// Refresh brings the hooks of an installed repository in line with those now needed. It leaves the binary alone.
func Refresh(r *repo.Repo, hooks []string) error {
	binary, err := BinaryPath()
	if err != nil {
		return err
	}
	return installHooks(r, hooks, &Report{binary: binary})
}

// Installed reports whether steer is installed in the repository with this common git directory.
func Installed(commonDir string) bool {
	_, err := os.Stat(manifestPath(commonDir))
	return err == nil
}

// Traces reports whether Uninstall has anything to do. Hooks can be there without the rest, as when they were copied.
func Traces(r *repo.Repo) bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "steer"))
	text, _ := os.ReadFile(filepath.Join(r.CommonDir, "config")) // git could not have read it either
	return err == nil || withoutRedirect(string(text)) != string(text) ||
		slices.ContainsFunc(baseHooks, func(hook string) bool { return isOwn(filepath.Join(r.CommonDir, "hooks", hook)) })
}

// Uninstall restores a repository. Then it calls Release.
func Uninstall(r *repo.Repo) (last bool, err error) {
	// The registry is first, so that under a read-only HOME the repository stays guarded.
	if err := errors.Join(unregisterOldPlace(r), Unregister(r.CommonDir)); err != nil {
		return false, err
	}
	if err := removeHooks(r); err != nil {
		return false, err
	}
	return Release()
}

// Release removes the agents' wiring, the binary and the shim once nothing needs them, and reports whether it did.
func Release() (last bool, err error) {
	data, err := config.DataDir()
	if err != nil || Global() {
		return false, err
	}
	// One that is lost may have been moved, and its hooks would fail without the binary.
	if present, lost := Repositories(); len(present)+len(lost) > 0 {
		return false, nil
	}
	// An agent that still called the binary would have every command denied.
	if err := unwire(); err != nil {
		return false, fmt.Errorf("%w; repair that and run `steer uninstall --global`", err)
	}
	for _, name := range []string{registryDir, "bin", "shim", "exec", "hooks", wiringDir} {
		if err := os.RemoveAll(filepath.Join(data, name)); err != nil {
			return false, err
		}
	}
	_ = os.Remove(data) // it stays while it holds approvals
	return true, nil
}
