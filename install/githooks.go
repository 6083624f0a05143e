package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/gitplugin/repo"
)

// Steer never edits, moves or renames a hook that it did not write. Where its hooks' names are free in
// .git/hooks, it puts them there. Otherwise it keeps them in .git/steer/hooks, points core.hooksPath at that,
// and each hook goes on to the one that git would have run.

var (
	// baseHooks are those that steer always runs in.
	baseHooks = []string{"pre-commit", "prepare-commit-msg", "pre-push"}
	// commonHooks are passed on whether or not they exist yet. The others are passed on only if they exist at
	// install time, because git behaves differently, or much more slowly, once they do.
	commonHooks = []string{
		"applypatch-msg", "pre-applypatch", "post-applypatch", "pre-merge-commit", "commit-msg", "post-commit",
		"pre-rebase", "post-checkout", "post-merge", "post-rewrite", "pre-auto-gc", "sendemail-validate",
	}
	rareHooks = []string{
		"reference-transaction", "post-index-change", "push-to-checkout", "pre-receive", "update", "proc-receive",
		"post-receive", "post-update", "p4-changelist", "p4-prepare-changelist", "p4-post-changelist", "p4-pre-submit",
	}
)

// manifest marks a repository as installed, and holds what uninstalling must know.
type manifest struct {
	Version      int    `json:"version"`
	CommonDir    string `json:"commonDir,omitempty"` // where the repository was when steer was installed
	MadeHooksDir bool   `json:"madeHooksDir,omitempty"`
}

func manifestPath(commonDir string) string { return filepath.Join(commonDir, "steer", "install.json") }

func readManifest(r *repo.Repo) manifest {
	m := manifest{Version: 1}
	if data, err := os.ReadFile(manifestPath(r.CommonDir)); err == nil {
		_ = json.Unmarshal(data, &m) // at worst an empty hooks directory is left behind
	}
	return m
}

// HookNames returns the hooks that steer runs in, when the config needs these besides the usual three.
func HookNames(extra []string) []string {
	names := slices.Clone(baseHooks)
	for _, hook := range extra {
		if !slices.Contains(names, hook) {
			names = append(names, hook)
		}
	}
	return names
}

func installHooks(r *repo.Repo, extra []string, report *Report) error {
	report.Hooks = HookNames(extra)
	previous, configured, err := previousDir(r)
	if err != nil {
		return err
	}
	for _, hook := range slices.Concat(baseHooks, commonHooks, rareHooks) {
		if !configured {
			if err := rehome(r, hook); err != nil {
				return err
			}
		}
		if path := filepath.Join(previous, hook); isForeign(path) && isExecutable(path) {
			report.Kept = append(report.Kept, path)
		}
	}

	m, standard := readManifest(r), filepath.Join(r.CommonDir, "hooks")
	if configured || !canUse(r, standard, report.Hooks) {
		err = installAside(r, report.Hooks, report.binary, previous)
	} else {
		if _, err := os.Lstat(standard); err != nil {
			m.MadeHooksDir = true
		}
		err = installInPlace(r, report.Hooks, report.binary)
	}
	if err != nil {
		return err
	}
	report.Gaps = HookGaps(r, report.Hooks)
	if err := errors.Join(unregisterOldPlace(r), register(r.CommonDir)); err != nil {
		return err
	}
	m.CommonDir = r.CommonDir
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return writeFile(manifestPath(r.CommonDir), append(data, '\n'), 0o644)
}

// rehome takes a hook that another tool has written among steer's own to where that tool would otherwise have put it.
func rehome(r *repo.Repo, hook string) error {
	stray, home := filepath.Join(r.CommonDir, "steer", "hooks", hook), filepath.Join(r.CommonDir, "hooks", hook)
	if !isForeign(stray) || isForeign(home) {
		return nil
	}
	// One of steer's that has been added to would call itself from there.
	if data, err := os.ReadFile(stray); err != nil || strings.Contains(string(data), signature) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(home), 0o755); err != nil {
		return err
	}
	return os.Rename(stray, home)
}

// canUse reports whether the hooks can go in the standard directory, displacing none and staying in force.
func canUse(r *repo.Repo, standard string, hooks []string) bool {
	// husky sets core.hooksPath at the first `npm install`, which would displace hooks in the standard place.
	if _, err := os.Stat(filepath.Join(r.WorkTree, ".husky")); err == nil {
		return false
	}
	if info, err := os.Lstat(standard); err == nil && !info.IsDir() {
		return false
	}
	return !slices.ContainsFunc(hooks, func(hook string) bool { return isForeign(filepath.Join(standard, hook)) })
}

// installInPlace writes the hooks to .git/hooks. Any that were kept aside go only once the new ones work.
func installInPlace(r *repo.Repo, hooks []string, binary string) error {
	scripts := map[string]string{}
	for _, hook := range hooks {
		scripts[hook] = plainScript(hook, binary)
	}
	if err := syncScripts(filepath.Join(r.CommonDir, "hooks"), scripts); err != nil {
		return err
	}
	if err := removeRedirect(r); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(r.CommonDir, "steer", "hooks"))
}

// installAside writes the hooks to .git/steer/hooks, each going on to the one in previous.
// Steer's own in .git/hooks go only once the new ones work.
func installAside(r *repo.Repo, hooks []string, binary, previous string) error {
	scripts := map[string]string{}
	for _, hook := range slices.Concat(commonHooks, rareHooks) {
		if slices.Contains(commonHooks, hook) || isExecutable(filepath.Join(previous, hook)) {
			scripts[hook] = forwardingScript(hook)
		}
	}
	for _, hook := range hooks {
		scripts[hook] = chainingScript(hook, binary)
	}
	own := filepath.Join(r.CommonDir, "steer", "hooks")
	if err := syncScripts(own, scripts); err != nil {
		return err
	}
	if err := redirect(r, own); err != nil {
		return err
	}
	return syncScripts(filepath.Join(r.CommonDir, "hooks"), nil)
}

func removeHooks(r *repo.Repo) error {
	standard := filepath.Join(r.CommonDir, "hooks")
	if err := errors.Join(removeRedirect(r), syncScripts(standard, nil)); err != nil {
		return err
	}
	if readManifest(r).MadeHooksDir {
		_ = os.Remove(standard) // it stays if someone has added a hook
	}
	return os.RemoveAll(filepath.Join(r.CommonDir, "steer"))
}

// syncScripts makes steer's hooks in dir exactly those given.
func syncScripts(dir string, scripts map[string]string) error {
	for hook, script := range scripts {
		if err := writeFile(filepath.Join(dir, hook), []byte(script), 0o755); err != nil {
			return err
		}
	}
	entries, _ := os.ReadDir(dir) // a missing directory holds no hooks
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); scripts[entry.Name()] == "" && isOwn(path) {
			if err := remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func isForeign(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist) && !isOwn(path)
}

// Displaced returns those of steer's usual hooks that something has replaced or removed. It starts no process.
func Displaced(commonDir string) []string {
	dir := filepath.Join(commonDir, "steer", "hooks")
	if _, err := os.Stat(dir); err != nil {
		dir = filepath.Join(commonDir, "hooks")
	}
	return slices.DeleteFunc(slices.Clone(baseHooks), func(hook string) bool { return isOwn(filepath.Join(dir, hook)) })
}

// HookGaps says, for each work tree, which of the hooks git would not run steer in.
func HookGaps(r *repo.Repo, hooks []string) []string {
	roots, err := r.WorkTrees()
	if err != nil {
		roots = []string{r.WorkTree}
	}
	var gaps []string
	for _, root := range roots {
		tree, err := repo.Find(root, "", "")
		if err != nil {
			continue // it has been deleted
		}
		dir, err := tree.Git("rev-parse", "--path-format=absolute", "--git-path", "hooks")
		missing := slices.DeleteFunc(slices.Clone(hooks), func(hook string) bool {
			return err == nil && isOwn(filepath.Join(dir, hook)) && isExecutable(filepath.Join(dir, hook))
		})
		if len(missing) > 0 {
			gaps = append(gaps, fmt.Sprintf("in %s git takes its hooks from %s, where steer has no %s; "+
				"`git config --show-origin core.hooksPath` there shows the setting to remove", root, dir, strings.Join(missing, ", ")))
		}
	}
	return gaps
}
