package tree

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestReplace(t *testing.T) {
	for name, test := range map[string]struct {
		onDisk, want string
		open         bool
		err          error
	}{
		"unchanged":        {onDisk: "old", want: "new"},
		"edited":           {onDisk: "edited", want: "edited", err: errEdited},
		"open for writing": {onDisk: "old", open: true, want: "old and more", err: errEdited},
	} {
		t.Run(name, func(t *testing.T) {
			if test.open && runtime.GOOS != "linux" {
				t.Skip("only Linux tells who has a file open")
			}
			path := filepath.Join(t.TempDir(), "file")
			writer, err := os.Create(path)
			if err != nil {
				t.Fatal(err)
			}
			defer writer.Close()
			if _, _ = writer.WriteString(test.onDisk); !test.open {
				writer.Close()
			}
			if err := replace(path, []byte("old"), []byte("new"), 0o644); !errors.Is(err, test.err) {
				t.Errorf("error is %v, want %v", err, test.err)
			}
			_, _ = writer.WriteString(" and more")
			if got, _ := os.ReadFile(path); string(got) != test.want {
				t.Errorf("file holds %q, want %q", got, test.want)
			}
			if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
				t.Errorf("left behind: %v", entries)
			}
		})
	}
}

func TestRemove(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("edited"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := remove(path, []byte("old")); !errors.Is(err, errEdited) || !holds(path, []byte("edited")) {
		t.Fatalf("an edited file was not put back: %v", err)
	}
	err := remove(path, []byte("edited"))
	if left, _ := os.ReadDir(filepath.Dir(path)); err != nil || len(left) > 0 {
		t.Errorf("error is %v, and %v is left", err, left)
	}
}
