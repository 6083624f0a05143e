// Package install creates, inspects and removes what steer puts on a machine: its binary, the shim and git hooks.
package install

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/gitplugin/repo"
)

// Report is what Install has set up.
type Report struct {
	Binary  string
	ShimDir string
	Hooks   []string // that steer runs in
	Kept    []string // the paths of other hooks, which keep running
	Gaps    []string // what is not protected, each with its fix
}

// Install sets a repository up, with all its work trees. Steer runs in the given hooks besides the usual three.
// Running it again changes only what is out of date.
func Install(r *repo.Repo, hooks []string) (*Report, error) {
	binary, err := installBinary()
	if err != nil {
		return nil, err
	}
	report := &Report{Binary: binary, ShimDir: filepath.Join(filepath.Dir(filepath.Dir(binary)), "shim")}
	if err := linkShells(report.ShimDir, binary); err != nil {
		return nil, err
	}
	if err := installHooks(r, hooks, report); err != nil {
		return nil, err
	}
	entry, err := registryEntry(r)
	if err != nil {
		return nil, err
	}
	return report, writeFile(entry, []byte(r.CommonDir+"\n"), 0o600)
}

// Refresh brings the hooks of an installed repository in line with those now needed. It leaves the binary alone.
func Refresh(r *repo.Repo, hooks []string) error {
	binary, err := BinaryPath()
	if err != nil {
		return err
	}
	return installHooks(r, hooks, &Report{Binary: binary})
}

// Installed reports whether steer is installed in the repository with this common git directory.
func Installed(commonDir string) bool {
	_, err := os.Stat(manifestPath(commonDir))
	return err == nil
}

// Uninstall restores a repository. With the last one, it removes the binary and the shim too, and reports so.
func Uninstall(r *repo.Repo) (last bool, err error) {
	if err := removeHooks(r); err != nil {
		return false, err
	}
	entry, err := registryEntry(r)
	if err != nil {
		return false, err
	}
	if err := remove(entry); err != nil {
		return false, err
	}
	registry := filepath.Dir(entry)
	others, _ := os.ReadDir(registry) // no registry means no other repository
	for _, other := range others {
		// One that cannot be found may have been moved, and its hooks would fail without the binary.
		if commonDir, err := os.ReadFile(filepath.Join(registry, other.Name())); err == nil && len(commonDir) > 0 {
			dir := string(commonDir[:len(commonDir)-1])
			if _, err := os.Stat(dir); err != nil || Installed(dir) {
				return false, nil
			}
		}
	}
	data := filepath.Dir(registry)
	for _, name := range []string{"repos", "bin", "shim", "exec"} {
		if err := os.RemoveAll(filepath.Join(data, name)); err != nil {
			return false, err
		}
	}
	_ = os.Remove(data) // it stays while it holds approvals
	return true, nil
}

func registryEntry(r *repo.Repo) (string, error) {
	dir, err := config.DataDir()
	return filepath.Join(dir, "repos", shortHash(r.CommonDir)), err
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func remove(path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("remove steer's file: %w", err)
	}
	return nil
}
