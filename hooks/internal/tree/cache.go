package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// keep is how long an unused copy stays in the cache.
const keep = 14 * 24 * time.Hour

// cacheDir holds a directory for each work tree. "v1" is the version of its layout. It is
// not below .git, because some tools, jest among them, pass over every path that has .git in it.
func cacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "steer", "copies", "v1"), err
}

// acquire takes the work tree's directory in the cache. If that is in use or cannot be written, the copy is a temporary one.
func (c *Copy) acquire() (err error) {
	if cache, err := cacheDir(); err == nil {
		sum := sha256.Sum256([]byte(c.source.Root))
		dir := filepath.Join(cache, hex.EncodeToString(sum[:8]))
		if os.MkdirAll(dir, 0o700) == nil {
			c.lock = tryLock(dir)
		}
		if c.lock != nil && os.WriteFile(filepath.Join(dir, "origin"), []byte(c.source.gitDir), 0o600) == nil {
			Prune(func(string) bool { return false })
			c.dir, err = filepath.EvalSymlinks(dir)
			return err
		}
		c.release()
		c.lock = nil
	}
	c.dir, err = c.source.Scratch()
	return err
}

// release unlocks in so many words, since a daemon that a job has started still has the file open.
func (c *Copy) release() {
	if c.lock != nil {
		_ = syscall.Flock(int(c.lock.Fd()), syscall.LOCK_UN) // at worst the next run makes a temporary copy
		c.lock.Close()
	}
}

func tryLock(dir string) *os.File {
	file, err := os.OpenFile(filepath.Join(dir, "lock"), os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil
	}
	if syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		file.Close()
		return nil
	}
	return file
}

// Prune removes the copies that are long unused, whose git directory is gone, or whose git directory is unwanted.
func Prune(unwanted func(gitDir string) bool) {
	cache, err := cacheDir()
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(cache) // no cache, nothing to prune
	for _, entry := range entries {
		dir := filepath.Join(cache, entry.Name())
		info, err := os.Stat(filepath.Join(dir, "origin"))
		if err != nil {
			continue
		}
		origin, _ := os.ReadFile(filepath.Join(dir, "origin")) // an unreadable one counts as gone
		if _, err := os.Stat(string(origin)); err == nil && time.Since(info.ModTime()) < keep && !unwanted(string(origin)) {
			continue
		}
		if lock := tryLock(dir); lock != nil {
			os.RemoveAll(dir)
			lock.Close()
		}
	}
}
