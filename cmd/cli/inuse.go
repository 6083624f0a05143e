package cli

import (
	"strings"

	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/gitplugin/repo"
)

// versionsInUse returns the config of every work tree and of every local branch.
func versionsInUse() ([]*config.File, error) {
	r, err := repo.Here()
	if err != nil {
		return nil, err
	}
	roots, err := r.WorkTrees()
	if err != nil {
		return nil, err
	}
	var files []*config.File
	for _, root := range roots {
		files = append(files, config.Load(config.Project{Root: root, ID: r.CommonDir}).Current())
	}
	tips, err := r.Git("for-each-ref", "--format=%(objectname)", "refs/heads")
	if err != nil {
		return nil, err
	}
	for tip := range strings.FieldsSeq(tips) {
		entries, err := r.Git("ls-tree", "--full-tree", "-z", tip)
		if err != nil {
			return nil, err
		}
		for entry := range strings.SplitSeq(entries, "\x00") {
			about, name, _ := strings.Cut(entry, "\t")
			if _, blob, ok := strings.Cut(about, " blob "); ok && strings.HasPrefix(name, config.Stem+".") {
				text, err := r.Git("cat-file", "blob", blob)
				if err != nil {
					return nil, err
				}
				// Git has cut the last newline off, if there was one.
				files = append(files, config.Parse(name, []byte(text)), config.Parse(name, []byte(text+"\n")))
			}
		}
	}
	return files, nil
}
