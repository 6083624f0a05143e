package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedRulesAreCurrent(t *testing.T) {
	found := 0
	err := filepath.WalkDir("../../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != output {
			return err
		}
		found++
		dir := filepath.Dir(path)
		want, err := generate(dir, filepath.Base(dir))
		if got, _ := os.ReadFile(path); err == nil && !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run go generate ./...", path)
		}
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("%d generated files checked: %v", found, err)
	}
}
