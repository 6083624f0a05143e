package defaults

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine/shell"
)

// search is what a find command does to what it finds.
type search struct {
	roots            []string
	deletes, changes bool
	filtered         bool // some test keeps it from matching everything
}

func parseFind(cmd *shell.Command) search {
	var s search
	if cmd.Name != "find" && cmd.Name != "gfind" {
		return s
	}
	args := cmd.Args[1:]
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-x", "-d", "-s", "-E", "--"}, args[0]) {
		args = args[1:]
	}
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && args[0] != "(" && args[0] != "!" {
		s.roots, args = append(s.roots, args[0]), args[1:]
	}
	if len(s.roots) == 0 {
		s.roots = []string{"."}
	}
	for i, arg := range args {
		switch arg {
		case "-delete":
			s.deletes, s.changes = true, true
		case "-exec", "-execdir":
			if i+2 < len(args) && args[i+1] == "sudo" {
				i++
			}
			if i+1 < len(args) {
				program := filepath.Base(args[i+1])
				s.deletes = s.deletes || program == "rm"
				s.changes = s.deletes || program == "chmod" || program == "mv"
			}
			return s
		case "-mindepth", "-maxdepth", "-depth", "-xdev", "-mount", "-follow", "-print", "-print0", "-ls":
		case "-type":
			s.filtered = s.filtered || i+1 < len(args) && args[i+1] != "f"
		default:
			s.filtered = s.filtered || strings.HasPrefix(arg, "-")
		}
	}
	return s
}
