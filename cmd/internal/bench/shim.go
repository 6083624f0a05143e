package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

// shimSuite compares the shim with the launcher. Each script exits before its command, so that the time is that
// of judging it and starting bash, not that of git.
func shimSuite(l *lab) {
	launcher, shim := l.build("./cmd/internal/bench/launcher"), l.path("home", ".local", "share", "steer", "shim", "bash")
	const skip = `[ -x /bin/sh ] && exit; `
	wrapper := agentWrapper(38_000, l.bash, skip+"ls -la src")
	scripts := []struct {
		name, text string
		env        []string
	}{
		{"plain command", skip + "ls -la src", nil},
		{"git commit", skip + `git add -A && git commit -m "Keep the total"`, nil},
		{"38 KB wrapper, from Codex", wrapper, []string{"CODEX_THREAD_ID=bench"}},
		{"the same, judged whole", wrapper, nil},
	}
	fmt.Println("| Config | Script | bash | Launcher | Shim | Ratio | Memory |\n|---|---|--:|--:|--:|--:|--:|")
	for _, rules := range []int{0, 15, 150} {
		config, files := "none", map[string]string{}
		if rules > 0 {
			config, files[".steer.yaml"] = fmt.Sprint(rules, " rules"), policy(rules)
		}
		dir := l.repository(files, 10)
		l.run(dir, l.steer, "install", "--no-agents")
		probe := exec.Command(shim, "-c", skip+"git switch main && git commit")
		if probe.Dir, probe.Env = dir, l.env; probe.Run() == nil {
			check(errors.New("the shim does not judge what follows the early exit, so its time would mean nothing"))
		}
		for _, script := range scripts {
			shell := func(path string) *contender {
				return &contender{dir: dir, env: script.env, args: []string{path, "-c", script.text}}
			}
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

// agentWrapper returns a script in the shape that Codex sends: it keeps some variables across a snapshot
// of the user's shell, then execs the command.
func agentWrapper(size int, bash, command string) string {
	const save = `__CODEX_SNAPSHOT_PROXY_OVERRIDE_SET_#="${PACKAGE_PROXY_#+x}"
__CODEX_SNAPSHOT_PROXY_OVERRIDE_#="${PACKAGE_PROXY_#-}"
`
	const restore = `if [ -n "${@SET_#}" ]; then
  if [ -z "${PACKAGE_PROXY_#+x}" ] || [ "${PACKAGE_PROXY_#-}" != "${@#}" ]; then export PACKAGE_PROXY_#="${@#}"; else export PACKAGE_PROXY_#; fi
else builtin unset PACKAGE_PROXY_# 2>/dev/null || command unset PACKAGE_PROXY_#; fi
builtin unset @SET_# @# 2>/dev/null || command unset @SET_# @#
`
	before, after := "", ""
	for i := 0; len(before)+len(after) < size; i++ {
		fill := strings.NewReplacer("#", strconv.Itoa(i), "@", "__CODEX_SNAPSHOT_PROXY_OVERRIDE_").Replace
		before, after = before+fill(save), after+fill(restore)
	}
	return before + "if . '/nonexistent/shell_snapshots/s.sh' >/dev/null 2>&1; then :; fi\n" + after + "exec '" + bash + "' -c '" + command + "'"
}
