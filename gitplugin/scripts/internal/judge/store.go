package judge

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"github.com/steer/steer/engine/config"
)

// Each answer is a small JSON file named by the digest of its question, which holds none of the code.
// All of this is optional: where it cannot be written, the judge is asked again.
const (
	storeVersion = "v1"
	maxAnswers   = 500
	maxAge       = 30 * 24 * time.Hour
)

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:])
}

// stored returns the path of a file in the store, or "" if there is nowhere to keep one.
func stored(names ...string) string {
	dir, err := config.StateDir()
	if err != nil {
		return ""
	}
	return filepath.Join(append([]string{dir, "judge", storeVersion}, names...)...)
}

func write(path string, data []byte) bool {
	return path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil && renameio.WriteFile(path, data, 0o600) == nil
}

func recall(key string) (Answer, bool) {
	path := stored("answers", key)
	if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) > maxAge {
		return Answer{}, false
	}
	answer := Answer{Cached: true}
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &answer) != nil {
		return Answer{}, false
	}
	return answer, true
}

func remember(key string, answer Answer) {
	data, _ := json.Marshal(answer) // a boolean and a string always encode
	if !write(stored("answers", key), data) {
		return
	}
	entries, _ := os.ReadDir(stored("answers"))
	if len(entries) <= maxAnswers {
		return
	}
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range files[min(len(files), maxAnswers):] {
		_ = os.Remove(stored("answers", old.Name())) // another steer may have got there first
	}
}

// lastFailure is kept from a call that fails until one succeeds.
type lastFailure struct {
	Judge string    `json:"judge"`
	Time  time.Time `json:"time"`
	Error string    `json:"error"`
}

func (j *Judge) setFailure(err error) {
	if err == nil {
		_ = os.Remove(stored("failure")) // mostly there is none
		return
	}
	data, _ := json.Marshal(lastFailure{j.id(), time.Now().UTC(), err.Error()}) // these always encode
	write(stored("failure"), data)
}

// failure describes this judge's last call if that failed.
func (j *Judge) failure() string {
	var last lastFailure
	data, err := os.ReadFile(stored("failure"))
	if err != nil || json.Unmarshal(data, &last) != nil || last.Judge != j.id() {
		return ""
	}
	return fmt.Sprintf("its last call failed at %s: %s", last.Time.Local().Format("2006-01-02 15:04"), last.Error)
}
