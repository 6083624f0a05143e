package githubplugin

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin"
)

// RepoName returns the name of the repository that an action happens in: the last part of origin's URL, else the
// name of the repository's folder, which is the same from a subdirectory or a linked work tree. Outside any
// repository it is the one that gh's --repo or GH_REPO names. It is shell.Unknown if it cannot be told.
func RepoName(a *engine.Action) string {
	source := gitplugin.Origin(a)
	switch r := gitplugin.Repo(a); {
	case source != shell.Unknown:
	case r != nil && r.GitDir == r.CommonDir:
		source = cmp.Or(r.WorkTree, r.GitDir)
	case r != nil:
		source = r.CommonDir
	case a.Program() == "gh" && a.Command.Stat(a.Dir) == shell.Directory:
		given, _ := FlagValue(a, "repo")
		source = cmp.Or(given, a.Command.Getenv("GH_REPO"))
	}
	source = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(source, "/"), ".git"), "/")
	if name := source[strings.LastIndexAny(source, "/:")+1:]; name != "" && shell.Known(name) {
		return name
	}
	return shell.Unknown
}

// missingVaultBodyFile compiles `missingVaultBodyFile: {section: prs|issues}`. What cannot be verified is missing.
func missingVaultBodyFile(arg *config.Node) engine.Test {
	var section string
	if arg.Kind == config.Map {
		arg.Entries("section", "onUnknown")
	}
	if n := arg.Get("section"); n != nil {
		section = n.OneOf("section", "prs", "issues")
	} else {
		arg.Problemf("missingVaultBodyFile needs a section: write {section: prs} or {section: issues}")
	}
	return func(a *engine.Action) engine.Truth {
		if a.Command == nil {
			return engine.True
		}
		repo, file := RepoName(a), a.Facts["bodyFile"]
		finding := vaultFinding(a, file, repo, section)
		if finding == "" {
			return engine.False
		}
		vault := likelyVault(a, file)
		if vault == "" {
			vault, finding = "<vault>", finding+" No vault was found from here, so ask the user where it is."
		}
		a.Note(findingFact, finding)
		a.Note(vaultPathFact, suggestPath(vault, repo, section, file))
		return engine.True
	}
}

// vaultFinding says what is wrong with a body file, or returns "".
func vaultFinding(a *engine.Action, file, repo, section string) string {
	if file == "" || file == "-" {
		return "The body does not come from a file."
	}
	if why := whyUnreadable(a, file); why != "" {
		return "The body file cannot be used: " + why + "."
	}
	if repo == shell.Unknown {
		return "The repository cannot be told from the directory that the command runs in."
	}
	finding := file + " is not in a napkin vault."
	for _, path := range locations(a, file) {
		if vault := vaultAbove(a, filepath.Dir(path)); vault != "" {
			if inSection(filepath.Dir(path)[len(vault):], repo, section) {
				return ""
			}
			finding = file + " is not under " + repo + "/" + section + "/ in its vault."
		}
	}
	return finding
}

// whyUnreadable says why gh may fail to read a file, or returns "".
func whyUnreadable(a *engine.Action, file string) string {
	if !shell.Known(file) {
		return "the path " + file + " is not known in full, so write it out as an absolute path"
	}
	switch a.Command.Stat(file) {
	case shell.Absent:
		if strings.Contains(file, "/~/") {
			return file + " does not exist (the shell does not expand ~ in quotes or after =, so write $HOME)"
		}
		return file + " does not exist"
	case shell.Directory:
		return file + " is a directory"
	case shell.Uncertain:
		return file + " is not there as a regular file, so write it first, in a command of its own"
	}
	if !a.Command.Changed(file) {
		f, err := os.Open(file)
		if err != nil {
			return file + " cannot be read"
		}
		f.Close()
	}
	return ""
}

// locations returns the paths by which a file may be in a vault. A linked directory counts where it stands and
// where it leads, since vaults are linked into projects and projects into vaults. A linked file is where it leads.
func locations(a *engine.Action, file string) []string {
	if info, err := os.Lstat(file); err == nil && info.Mode()&os.ModeSymlink != 0 && !a.Command.Changed(file) {
		target, _ := filepath.EvalSymlinks(file) // a broken link is in no vault
		return []string{target}
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		return []string{file, filepath.Join(dir, filepath.Base(file))}
	}
	return []string{file}
}

// vaultAbove returns the nearest directory at or above dir that is a vault, or "".
func vaultAbove(a *engine.Action, dir string) string {
	for ; filepath.IsAbs(dir) && shell.Known(dir); dir = filepath.Dir(dir) {
		if a.Command.Stat(dir+"/.napkin") == shell.Directory || a.Command.Stat(dir+"/.obsidian/.napkin") == shell.Directory {
			return dir
		}
		if dir == "/" {
			break
		}
	}
	return ""
}

// inSection reports whether a directory, given from the vault's root, has repo/section at any depth.
func inSection(dir, repo, section string) bool {
	return strings.Contains(strings.ToLower("/"+dir+"/"), strings.ToLower("/"+repo+"/"+section+"/"))
}

// likelyVault returns the vault of the given file, of the directory, or of napkin's own config, or "".
func likelyVault(a *engine.Action, file string) string {
	return cmp.Or(vaultAbove(a, filepath.Dir(file)), vaultAbove(a, a.Dir), vaultAbove(a, napkinDefault(a)))
}

// suggestPath returns a body file that would pass, with the given file's name if that is a note's.
func suggestPath(vault, repo, section, file string) string {
	name := filepath.Base(file)
	if !shell.Known(name) || !slices.Contains([]string{".md", ".markdown", ".txt"}, filepath.Ext(name)) {
		name = "<name>.md"
	}
	return filepath.Join(vault, strings.Replace(repo, shell.Unknown, "<repo>", 1), section, name)
}

// napkinDefault returns the vault that napkin's own config names, or "". It serves only as a hint.
func napkinDefault(a *engine.Action) string {
	var settings struct{ Vault string }
	if json.Unmarshal([]byte(a.Command.ReadFile(configHome(a.Command)+"/napkin/config.json")), &settings) != nil {
		return ""
	}
	if rest, ok := strings.CutPrefix(settings.Vault, "~/"); ok {
		return filepath.Join(a.Command.Getenv("HOME"), rest)
	}
	return settings.Vault
}
