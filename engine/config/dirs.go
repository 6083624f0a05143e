package config

import (
	"errors"
	"os"
	"path/filepath"
)

var errNoHome = errors.New("HOME is not set, so steer has nowhere to keep its files; set HOME")

// UserDir returns the directory that holds the user's config file. It may not exist.
// Like DataDir and StateDir, it fails only if neither its XDG variable nor HOME is an absolute path.
func UserDir() (string, error) { return xdgDir("XDG_CONFIG_HOME", ".config") }

// DataDir returns the directory that holds the installed binary, the shim and approvals. It may not exist.
func DataDir() (string, error) { return xdgDir("XDG_DATA_HOME", ".local/share") }

// StateDir returns the directory that holds the journal. It may not exist.
func StateDir() (string, error) { return xdgDir("XDG_STATE_HOME", ".local/state") }

// xdgDir ignores a relative path, as the XDG specification requires.
func xdgDir(variable, fallback string) (string, error) {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "steer"), nil
	}
	if home := os.Getenv("HOME"); filepath.IsAbs(home) {
		return filepath.Join(home, fallback, "steer"), nil
	}
	return "", errNoHome
}
