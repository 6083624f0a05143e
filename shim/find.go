package shim

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// triedVar lists the wrapper scripts that a request has been handed to. One that hands it back is passed over.
const triedVar = "STEER_SHIM_TRIED"

// largestShell is more than any bash or zsh weighs, and less than steer does.
const largestShell = 6 << 20

// RealShell returns the first program of that name on PATH that is not steer, or "".
func RealShell(name string) string {
	path, _ := findShell(name, nil)
	return path
}

// findShell also returns what to add to the environment so that the shell it found cannot lead back here for ever.
func findShell(name string, args []string) (path string, guard []string) {
	executable, _ := os.Executable() // without it, a copy of steer is still recognised by its content
	self, _ := os.Stat(executable)
	for _, dir := range filepath.SplitList(cmp.Or(os.Getenv("PATH"), "/usr/bin:/bin")) {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil || !filepath.IsAbs(dir) || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
			continue
		}
		if self != nil && os.SameFile(info, self) || info.Size() > largestShell && isSteer(path) {
			continue
		}
		if info.Size() > 256<<10 || !isScript(path) {
			return path, nil
		}
		request := path + "\x00" + strings.Join(args[min(1, len(args)):], "\x00")
		mark := " " + strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(request))), 36) + " "
		if tried := os.Getenv(triedVar); !strings.Contains(tried, mark) {
			return path, []string{triedVar + "=" + tried + mark}
		}
	}
	return "", nil
}

// isSteer recognises any other copy or version of steer, by a string that each of them holds.
func isSteer(path string) bool {
	if target, err := filepath.EvalSymlinks(path); err == nil && filepath.Base(target) == "steer" {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	window := make([]byte, 256<<10)
	for offset := int64(0); ; offset += int64(len(window) - len(triedVar)) {
		n, err := file.ReadAt(window, offset)
		if found := bytes.Contains(window[:n], []byte(triedVar)); found || err != nil {
			return found
		}
	}
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2]byte
	_, err = io.ReadFull(file, start[:])
	return err == nil && string(start[:]) == "#!"
}
