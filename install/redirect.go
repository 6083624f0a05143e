package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/steer/steer/gitplugin/repo"
)

// previousDir returns where git looks for hooks when steer's own setting is left aside, and whether core.hooksPath says so.
func previousDir(r *repo.Repo) (dir string, configured bool, err error) {
	if _, err := r.Config("core.hooksPath"); err != nil {
		return "", false, fmt.Errorf("cannot read git's config: %w", err)
	}
	values, _ := r.Git("config", "--type=path", "--get-all", "core.hooksPath") // it fails if there is none
	dir = filepath.Join(r.CommonDir, "hooks")
	for value := range strings.Lines(values) {
		if value = strings.TrimSuffix(value, "\n"); !strings.HasSuffix(value, "/steer/hooks") {
			if dir, configured = value, true; !filepath.IsAbs(dir) {
				dir = filepath.Join(r.WorkTree, dir)
			}
		}
	}
	return dir, configured, nil
}

// redirect points core.hooksPath at dir, from a file that is included at the end of the repository's config.
// The user's own setting stays as it is, and a tool that sets it again later does not displace steer's.
// The include is conditional on the repository's path, so a copy or a move leaves the old hooks working.
func redirect(r *repo.Repo, dir string) error {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	included := "[core]\n\thooksPath = \"" + quote(dir) + "\"\n"
	if err := writeFile(filepath.Join(r.CommonDir, "steer", "gitconfig"), []byte(included), 0o644); err != nil {
		return err
	}
	glob := quote(strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(r.CommonDir))
	return editConfig(r, func(text string) string {
		stanzas := ""
		for _, pattern := range []string{glob, glob + "/worktrees/"} {
			stanzas += "[includeIf \"gitdir:" + pattern + "\"]\n\tpath = steer/gitconfig\n"
		}
		if text = withoutRedirect(text); text != "" && !strings.HasSuffix(text, "\n") {
			return text + "\n" + strings.TrimSuffix(stanzas, "\n")
		}
		return text + stanzas
	})
}

func removeRedirect(r *repo.Repo) error {
	if err := editConfig(r, withoutRedirect); err != nil {
		return err
	}
	return remove(filepath.Join(r.CommonDir, "steer", "gitconfig"))
}

// withoutRedirect takes each stanza out with the newline before it, which also restores a missing final newline.
func withoutRedirect(text string) string {
	stanza := regexp.MustCompile(`\n\[includeIf "gitdir:.*"\]\r?\n\s*path = steer/gitconfig`)
	return strings.TrimPrefix(stanza.ReplaceAllString("\n"+text, ""), "\n")
}

// editConfig rewrites the repository's config under git's own lock.
func editConfig(r *repo.Repo, edit func(string) string) error {
	path, err := filepath.EvalSymlinks(filepath.Join(r.CommonDir, "config"))
	if err != nil {
		return fmt.Errorf("cannot read git's config: %w", err)
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	lock, err := os.OpenFile(path+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return fmt.Errorf("cannot lock git's config; if no git is running, remove the lock file: %w", err)
	}
	old, err := os.ReadFile(path)
	text := edit(string(old))
	if err != nil || text == string(old) {
		return errors.Join(err, lock.Close(), os.Remove(lock.Name()))
	}
	_, err = lock.WriteString(text)
	if err = errors.Join(err, lock.Close()); err != nil {
		return errors.Join(err, os.Remove(lock.Name()))
	}
	return os.Rename(lock.Name(), path)
}
