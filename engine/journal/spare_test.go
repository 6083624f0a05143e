package journal

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestReadOnlyStateUsesTheSpareLog(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	line := []byte(`{"v":1,"time":"2001-01-01T00:00:00Z","kind":"event","event":"spared"}` + "\n")
	if err := errors.Join(Events.Append(Record{Kind: Event, Event: "usual"}), Events.writeSpare(line, syscall.EROFS)); err != nil {
		t.Fatal(err)
	}
	if got, err := Events.Read(); err != nil || len(got) != 2 || got[0].Event != "spared" {
		t.Errorf("got %+v, %v", got, err)
	}
	if err := Audit.writeSpare(line, syscall.EACCES); err == nil || !strings.Contains(err.Error(), Audit.sparePath(false)) {
		t.Errorf("a spared audit record gave %v", err)
	}

	// A directory that others can write to is neither read nor written.
	if err := os.Chmod(filepath.Dir(Events.sparePath(false)), 0o777); err != nil {
		t.Fatal(err)
	}
	if got, _ := Events.Read(); len(got) != 1 || Events.writeSpare(line, syscall.EROFS) == nil {
		t.Errorf("an open directory was used: %+v", got)
	}
}
