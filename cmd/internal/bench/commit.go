package main

import (
	"fmt"
	"path/filepath"
	"strconv"
)

const (
	lefthook = "lefthook@2.3.3"
	prek     = "@j178/prek@0.5.3"
)

// commitSuite times one job that does nothing, run by hand and in a whole commit. The peers are called as
// native binaries, not through their Node.js wrappers. In a large repository the file is partly staged.
func commitSuite(l *lab, files int) {
	lefthookPath, prekPath := l.peer(lefthook, "lefthook-*/bin/lefthook"), l.peer(prek, "@j178/prek-*/prek")
	tools := []struct {
		name, file, config string
		install, run       []string
	}{
		{name: "no hooks", file: "README.md"},
		{"steer", ".steer.yaml", "hooks:\n  pre-commit:\n    - {name: noop, run: 'true'}\n",
			[]string{l.steer, "install", "--no-agents"}, []string{l.steer, "run", "pre-commit"}},
		{lefthook, "lefthook.yml", "pre-commit:\n  jobs:\n    - {name: noop, run: 'true'}\n",
			[]string{lefthookPath, "install"}, []string{lefthookPath, "run", "pre-commit"}},
		{prek, ".pre-commit-config.yaml", "repos:\n  - repo: local\n    hooks:\n      - {id: noop, name: noop, entry: 'true', language: system}\n",
			[]string{prekPath, "install"}, []string{prekPath, "run"}},
	}
	partly, runs := files > 1000, l.runs/10
	if partly {
		runs = max(runs/2, 1)
	}
	var byHand, commits []*contender
	for _, tool := range tools {
		dir, edits := l.repository(map[string]string{tool.file: tool.config, "work.txt": "start\n"}, files), 0
		stage := func() {
			edits++
			text := strconv.Itoa(edits) + "\n\n\n\n\nend\n"
			write(filepath.Join(dir, "work.txt"), text)
			if l.run(dir, "git", "add", "work.txt"); partly {
				write(filepath.Join(dir, "work.txt"), text+"unstaged\n")
			}
		}
		commits = append(commits, &contender{dir: dir, before: stage, args: []string{"git", "commit", "-q", "-m", "Edit"}})
		if tool.install != nil {
			l.run(dir, tool.install...)
			byHand = append(byHand, &contender{dir: dir, before: stage, args: tool.run})
		}
	}
	first := l.turn(byHand[0])
	l.race(runs, byHand...)
	l.race(runs, commits...)

	state := "staged"
	if partly {
		state = "partly staged"
	}
	fmt.Printf("| %d files, one %s | `run pre-commit` | Ratio to lefthook | `git commit` | Overhead | Ratio to lefthook |\n", files, state)
	fmt.Printf("|---|--:|--:|--:|--:|--:|\n| no hooks | | | %.1f ms | | |\n", commits[0].ms())
	overhead := func(i int) float64 { return commits[i].ms() - commits[0].ms() }
	for i := 1; i < len(tools); i++ {
		fmt.Printf("| %s | %.1f ms | %.2f | %.1f ms | %.1f ms | %.2f |\n",
			tools[i].name, byHand[i-1].ms(), byHand[i-1].ms()/byHand[1].ms(), commits[i].ms(), overhead(i), overhead(i)/overhead(2))
	}
	if partly {
		fmt.Printf("\nsteer's first run, which makes its private copy, took %.1f s.\n", first.Seconds())
	}
}
