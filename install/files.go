package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/steer/steer/engine/config"
)

// What install keeps in steer's data directory, besides the binary and the shim.
const (
	globalFile  = "global"
	registryDir = "repos"
	wiringDir   = "wiring"
)

// dataPath returns a path below steer's data directory.
func dataPath(names ...string) (string, error) {
	dir, err := config.DataDir()
	return filepath.Join(dir, filepath.Join(names...)), err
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

// readSettings returns nil for a file that does not exist.
func readSettings(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s was left alone: it is a link to nothing", path)
		}
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s was left alone: %w", path, errors.Unwrap(err))
	}
	return data, nil
}

// writeSettings keeps the file's mode, and writes through a link, as into a repository of dotfiles. Nil removes the file.
func writeSettings(path string, old, text []byte) error {
	switch {
	case old == nil && text != nil:
		return writeFile(path, text, 0o644)
	case old != nil && text == nil:
		return remove(path)
	case bytes.Equal(old, text):
		return nil
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode()&0o200 == 0 {
		return fmt.Errorf("%s was left alone: it is read-only", path)
	}
	return writeFile(path, text, info.Mode().Perm())
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
