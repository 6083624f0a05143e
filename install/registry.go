package install

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/steer/steer/gitplugin/repo"
)

// The registry has a file for each repository that needs the installed binary, holding registryHeader and its
// common git directory. A file may also lack the header.
const registryHeader = "v1\n"

func register(commonDir string) error {
	path, err := dataPath(registryDir, shortHash(commonDir))
	if err != nil {
		return err
	}
	return writeFile(path, []byte(registryHeader+commonDir+"\n"), 0o600)
}

// Registered reports whether the binary and the wiring are kept for the repository with this common git directory.
// They are not for one that was copied or moved since steer was installed in it.
func Registered(commonDir string) bool {
	path, err := dataPath(registryDir, shortHash(commonDir))
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}

// Unregister stops keeping the binary and the wiring for the repository with this common git directory.
func Unregister(commonDir string) error {
	path, err := dataPath(registryDir, shortHash(commonDir))
	if err != nil {
		return err
	}
	return remove(path)
}

// unregisterOldPlace forgets where a repository was moved from. The original of a copy stays.
func unregisterOldPlace(r *repo.Repo) error {
	if old := readManifest(r).CommonDir; old != "" && !Installed(old) {
		return Unregister(old)
	}
	return nil
}

// Repositories returns the common git directories where steer is installed, and those that are no longer where they were.
func Repositories() (present, lost []string) {
	dir, err := dataPath(registryDir)
	if err != nil {
		return nil, nil
	}
	entries, _ := os.ReadDir(dir) // no registry, no repositories
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		commonDir := strings.TrimSuffix(strings.TrimPrefix(string(data), registryHeader), "\n")
		if err != nil || commonDir == "" {
			continue
		}
		if _, err := os.Stat(commonDir); err != nil {
			lost = append(lost, commonDir)
		} else if Installed(commonDir) {
			present = append(present, commonDir)
		}
	}
	return present, lost
}
