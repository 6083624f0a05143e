package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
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

// SpareDir returns the user's own directory below the temporary one, for when HOME is read-only, as in an agent's
// sandbox. With create it is made if need be. It is "" unless it is there and no other user can have prepared it.
func SpareDir(create bool) string {
	dir := filepath.Join(os.TempDir(), "steer-"+strconv.Itoa(os.Getuid()))
	if create {
		_ = os.Mkdir(dir, 0o700) // what matters is what is there afterwards
	}
	if info, err := os.Lstat(dir); err == nil && info.Mode() == fs.ModeDir|0o700 {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) == os.Getuid() {
			return dir
		}
	}
	return ""
}
