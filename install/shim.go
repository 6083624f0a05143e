package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/shim"
)

// shells returns the names that get a shim. zsh gets one only if there is a zsh: some agents prefer any zsh they find to bash.
func shells() []string {
	if shim.RealShell("zsh") == "" {
		return []string{"bash"}
	}
	return []string{"bash", "zsh"}
}

func linkShells(dir, binary string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("create the shim: %w", err)
	}
	for _, name := range shells() {
		link := filepath.Join(dir, name)
		if target, _ := os.Readlink(link); target == binary {
			continue
		}
		if err := renameio.Symlink(binary, link); err != nil {
			return fmt.Errorf("create the shim: %w", err)
		}
	}
	return nil
}

// ShimEnv returns the variables, as NAME=VALUE, that put a shim for the running binary in front of a program's shells.
// It needs no install, and no writable HOME.
func ShimEnv() ([]string, error) {
	dir, err := ownShim()
	if err != nil {
		return nil, err
	}
	shell := filepath.Join(dir, "bash")
	if filepath.Base(os.Getenv("SHELL")) == "zsh" && shim.RealShell("zsh") != "" {
		shell = filepath.Join(dir, "zsh")
	}
	path := []string{dir}
	for _, entry := range filepath.SplitList(os.Getenv("PATH")) {
		if entry != dir {
			path = append(path, entry)
		}
	}
	return []string{"PATH=" + strings.Join(path, ":"), "SHELL=" + shell, "CLAUDE_CODE_SHELL=" + shell}, nil
}

func ownShim() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find the running binary: %w", err)
	}
	fill := func(dir string) error {
		// A link to a binary that `go run` or an upgrade deletes would leave the shell unguarded.
		kept := filepath.Join(dir, "bin", "steer")
		if err := keepCopy(self, kept); err != nil {
			return err
		}
		if unix.Access(kept, unix.X_OK) != nil { // the file system is mounted noexec
			kept = self
		}
		return linkShells(dir, kept)
	}
	name := shortHash(self)
	if strings.Contains(self, "/go-build") {
		name = "go-run"
	}
	if data, err := config.DataDir(); err == nil {
		if dir := filepath.Join(data, "exec", name); fill(dir) == nil {
			return dir, nil
		}
	}
	private, err := privateTempDir()
	if err != nil {
		return "", fmt.Errorf("no place for the shim: neither HOME nor the temporary directory is writable: %w", err)
	}
	return filepath.Join(private, name), fill(filepath.Join(private, name))
}

// keepCopy copies the running binary, unless size and time show that this was done before.
func keepCopy(self, kept string) error {
	original, err := os.Stat(self)
	if err != nil {
		return fmt.Errorf("find the running binary: %w", err)
	}
	if info, err := os.Stat(kept); err == nil && info.Size() == original.Size() && info.ModTime().Equal(original.ModTime()) {
		return nil
	}
	if err := copySelf(kept); err != nil {
		return err
	}
	return os.Chtimes(kept, time.Time{}, original.ModTime())
}

// privateTempDir returns a directory that no other user can have prepared.
func privateTempDir() (string, error) {
	if dir := config.SpareDir(true); dir != "" {
		return dir, nil
	}
	return os.MkdirTemp("", "steer-")
}

// shimDir returns the directory of the shim that goes with the installed binary.
func shimDir(binary string) string { return filepath.Join(filepath.Dir(filepath.Dir(binary)), "shim") }
