// Package config finds, decodes and approves steer's config files.
//
// It knows which file is in force. What the keys mean is up to those who read the Nodes.
package config

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// Stem is the name of a project's config file without its extension.
const Stem = ".steer"

// Project names a repository. The zero value means outside any.
type Project struct {
	Root string // the work tree, which holds the config file
	ID   string // the same for every work tree of one repository; approvals are stored under it
}

// Config is the files that apply in one place. Any of them may be nil.
type Config struct {
	Project Project

	User     *File // the user's own, which needs no approval
	Approved *File // the project's file if it is an approved version, else the version approved last
	Pending  *File // the project's file if it is not an approved version
	Missing  bool  // the work tree has no file, yet Approved is still in force
}

// Load reads the user's and the project's config. Whatever goes wrong is a Problem on the file concerned.
func Load(project Project) *Config {
	c := &Config{Project: project}
	store, err := project.store()
	if err != nil {
		store = ""
	}
	if dir, err := UserDir(); err == nil {
		if _, err := os.Stat(dir); !Absent(err) { // one call, where find would make eight
			c.User = find(filepath.Join(dir, "config"), store)
		}
	}
	if project.Root == "" {
		return c
	}
	current := find(filepath.Join(project.Root, Stem), store)
	if store == "" {
		c.Pending = current
		return c
	}
	if current != nil && len(current.problems) == 0 {
		if _, err := os.Stat(filepath.Join(store, current.version())); err == nil {
			c.Approved, current.Checked = current, true
			return c
		}
	}
	c.Pending, c.Approved = current, lastApproved(store)
	c.Missing = current == nil && c.Approved != nil
	return c
}

// Approve puts the project's file in force as it was when loaded, or withdraws a Missing one.
// It does not validate: the caller has done that, for the user's file too.
func (c *Config) Approve() error {
	store, err := c.Project.store()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(store, 0o700); err != nil {
		return fmt.Errorf("store the approval: %w", err)
	}
	last, file := filepath.Join(store, "last"), c.Current()
	for _, valid := range []*File{c.User, file} {
		if valid != nil && len(valid.problems) == 0 {
			valid.saveNodes(store)
		}
	}
	if file == nil {
		if err := os.Remove(last); !Absent(err) {
			return err
		}
		return nil
	}
	if err := renameio.WriteFile(filepath.Join(store, file.version()), file.data, 0o600); err != nil {
		return fmt.Errorf("store the approval: %w", err)
	}
	return renameio.WriteFile(last, []byte(file.version()+"\n"), 0o600)
}

// Withdraw ends the approval of every version but the one approved last and those in use.
// Otherwise an agent could free itself by bringing back any file that was ever approved, such as the starter.
func (c *Config) Withdraw(inUse []*File) error {
	store, err := c.Project.store()
	if err != nil {
		return err
	}
	keep := []string{"last"}
	for _, file := range append(inUse, c.User, lastApproved(store)) {
		if file != nil {
			keep = append(keep, file.version())
		}
	}
	entries, _ := os.ReadDir(store) // no store, no approvals
	for _, entry := range entries {
		if !slices.Contains(keep, strings.TrimSuffix(entry.Name(), cacheSuffix)) {
			err = errors.Join(err, os.Remove(filepath.Join(store, entry.Name())))
		}
	}
	return err
}

// Current returns the file in the work tree, approved or not, or nil.
func (c *Config) Current() *File {
	if c.Pending != nil || c.Missing {
		return c.Pending
	}
	return c.Approved
}

// Forget removes every approval for the project.
func (p Project) Forget() error {
	store, err := p.store()
	if err != nil {
		return err
	}
	if err := os.RemoveAll(store); err != nil {
		return err
	}
	// These stay while other projects have approvals.
	_ = os.Remove(filepath.Dir(store))
	_ = os.Remove(filepath.Dir(filepath.Dir(store)))
	return nil
}

// store is the project's directory of approved versions. "v1" is the version of its layout.
func (p Project) store() (string, error) {
	dir, err := DataDir()
	return filepath.Join(dir, "approved", "v1", digest([]byte(p.ID))[:32]), err
}

// version names the file's content. Line endings do not count, since git may convert them at checkout.
func (f *File) version() string {
	if f.digest == "" {
		f.digest = digest(bytes.ReplaceAll(f.text, []byte("\r\n"), []byte("\n")))
	}
	return f.digest + "." + f.format
}

func lastApproved(store string) *File {
	name, err := os.ReadFile(filepath.Join(store, "last"))
	if Absent(err) {
		return nil
	}
	if err != nil {
		return read(filepath.Join(store, "last"), store, nil, err)
	}
	path := filepath.Join(store, filepath.Base(strings.TrimSpace(string(name))))
	info, err := os.Stat(path)
	file := read(path, store, info, err)
	file.Checked = true
	return file
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
