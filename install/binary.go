package install

import (
	"fmt"
	"os"
)

// BinaryPath returns where the copy of steer that hooks call is kept. It may not exist.
func BinaryPath() (string, error) { return dataPath("bin", "steer") }

func copySelf(target string) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find the running binary: %w", err)
	}
	data, err := os.ReadFile(self)
	if err != nil {
		return fmt.Errorf("read the running binary: %w", err)
	}
	return writeFile(target, data, 0o755)
}
