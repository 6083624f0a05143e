package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// shimSuite compares the shim with the launcher. Each script exits before its command, so that the time is that
// of judging it and starting bash, not that of git.
func shimSuite(l *lab) {
	launcher, shim := l.build("./cmd/internal/bench/launcher"), l.path("shim", "bash")
	check(os.MkdirAll(l.path("shim"), 0o755))
	check(os.Symlink(l.steer, shim))
	const skip = `[ -x /bin/sh ] && exit; `
	scripts := []struct{ name, text string }{
		{"plain command", skip + "ls -la src"},
		{"git commit", skip + `git add -A && git commit -m "Keep the total"`},
		{"38 KB wrapper", agentWrapper(38<<10, skip+"ls -la src")},
	}
	fmt.Println("| Config | Script | bash | Launcher | Shim | Ratio | Memory |\n|---|---|--:|--:|--:|--:|--:|")
	for _, rules := range []int{0, 15, 150} {
		config, files := "none", map[string]string{}
		if rules > 0 {
			config, files[".steer.yaml"] = fmt.Sprint(rules, " rules"), policy(rules)
		}
		dir := l.repository(files, 10)
		l.run(dir, l.steer, "trust")
		probe := exec.Command(shim, "-c", skip+"git switch main && git commit")
		if probe.Dir, probe.Env = dir, l.env; probe.Run() == nil {
			check(errors.New("the shim does not judge what follows the early exit, so its time would mean nothing"))
		}
		for _, script := range scripts {
			shell := func(path string) *contender { return &contender{dir: dir, args: []string{path, "-c", script.text}} }
			bash, bare, guarded := shell(l.bash), shell(launcher), shell(shim)
			l.race(l.runs, bash, bare, guarded)
			fmt.Printf("| %s | %s | %.2f ms | %.2f ms | %.2f ms | %.2f | %.1f MB |\n",
				config, script.name, bash.ms(), bare.ms(), guarded.ms(), guarded.ms()/bare.ms(), guarded.mb())
		}
	}
}

// policy returns a config with the mix of rules that a team writes.
func policy(rules int) string {
	shapes := []string{
		`pattern: ^make deploy-%d\b` + "\n    when: {isClean: false}",
		`pattern: ^(kubectl|helm) (delete|uninstall) .*cluster-%d` + "\n    unless: --dry-run",
		"command: git push\n    when: {flag: tags, branch: ^release-%d/}",
		"on: git.commit\n    when: {branch: ^frozen-%d/}",
		`pattern: \bterraform destroy\b(?!.*-target=env%d)`,
	}
	text := "protectedBranches: [main, release/*]\nrules:\n"
	for i := range rules {
		text += fmt.Sprintf("  - name: team-rule-%d\n    "+shapes[i%len(shapes)]+"\n    reason: That is for the release job. Open a pull request instead.\n", i, i)
	}
	return text
}

// agentWrapper returns a script of the shape that Codex sends: it saves and restores variables around a
// snapshot, then execs the command.
func agentWrapper(size int, command string) string {
	var save, restore strings.Builder
	for i := 0; save.Len()+restore.Len() < size; i++ {
		name := fmt.Sprint("AGENT_PRESERVED_VARIABLE_", i)
		fmt.Fprintf(&save, "__SNAPSHOT_SET_%d=\"${%s+x}\"\n__SNAPSHOT_%[1]d=\"${%[2]s-}\"\n", i, name)
		fmt.Fprintf(&restore, "if [ -n \"${__SNAPSHOT_SET_%d}\" ]; then export %s=\"${__SNAPSHOT_%[1]d}\"; else unset %[2]s; fi\n", i, name)
	}
	return save.String() + "if . /nonexistent/snapshot.sh >/dev/null 2>&1; then :; fi\n" + restore.String() + "exec /bin/bash -c '" + command + "'"
}
