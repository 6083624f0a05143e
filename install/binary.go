package install

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/shim"
)

// BinaryPath returns where the copy of steer that hooks call is kept. It may not exist.
func BinaryPath() (string, error) {
	dir, err := config.DataDir()
	return filepath.Join(dir, "bin", "steer"), err
}

func installBinary() (string, error) {
	target, err := BinaryPath()
	if err != nil {
		return "", err
	}
	return target, copySelf(target)
}

func copySelf(target string) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find the running binary: %w", err)
	}
	data, err := os.ReadFile(self)
	if err != nil {
		return fmt.Errorf("read the running binary: %w", err)
	}
	return writeFile(target, data, 0o755)
}

// writeFile replaces a file atomically, unless it is already as it should be.
func writeFile(path string, data []byte, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && info.Mode().Perm() == mode && info.Size() == int64(len(data)) {
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
			return nil
		}
	}
	dir := filepath.Dir(path)
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		err = renameio.WriteFile(path, data, mode, renameio.WithTempDir(dir), renameio.WithStaticPermissions(mode))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// linkShells makes a shim for zsh only if there is a zsh: some agents prefer any zsh they find to bash.
func linkShells(dir, binary string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("create the shim: %w", err)
	}
	for _, name := range []string{"bash", "zsh"} {
		link := filepath.Join(dir, name)
		if target, _ := os.Readlink(link); target == binary || name == "zsh" && shim.RealShell(name) == "" {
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
		if !strings.Contains(self, "/go-build") {
			return linkShells(dir, self)
		}
		// `go run` deletes its binary, and a dangling link would leave the shell unguarded.
		kept := filepath.Join(dir, "bin", "steer")
		if err := copySelf(kept); err != nil {
			return err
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

// privateTempDir returns a directory that no other user can have prepared.
func privateTempDir() (string, error) {
	dir := filepath.Join(os.TempDir(), "steer-"+strconv.Itoa(os.Getuid()))
	_ = os.Mkdir(dir, 0o700) // what matters is what is there afterwards
	if info, err := os.Lstat(dir); err == nil && info.Mode() == fs.ModeDir|0o700 {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) == os.Getuid() {
			return dir, nil
		}
	}
	return os.MkdirTemp("", "steer-")
}
