// Package convert turns other tools' config into steer's.
package convert

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"go.yaml.in/yaml/v3"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/hooks"
)

// Result is a converted config.
type Result struct {
	Noun    string   // what it is made of: "rule" or "job"
	Count   int      // how many; after Into, only those that were not there already
	Changed bool     // Into has added something, if only a setting
	Left    []string // what could not be carried over, each with the reason
	Advice  string   // what is left for the user to do, if anything

	doc yaml.Node // a mapping
}

// File converts the config at path, which its name or else its keys tell the tool of.
// The engine tells which rules steer ships, and where the repository is.
func File(path string, e *engine.Engine) (*Result, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if filepath.Base(filepath.Dir(path)) == huskyDir {
		return husky(filepath.Dir(path), nil, e)
	}
	if info.IsDir() && filepath.Base(path) == huskyDir {
		return husky(path, nil, e)
	}
	name := strings.ToLower(filepath.Base(path))
	unknown := fmt.Errorf("cannot import %s: steer reads lefthook.yml, the .husky directory, a lint-staged config in JSON or YAML, and pi-steering's JSON rules", path)
	if info.IsDir() || !slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".lintstagedrc"}, filepath.Ext(name)) {
		return nil, unknown
	}
	file, err := parse(path)
	switch {
	case err != nil:
		return nil, err
	case strings.Contains(name, "lintstaged"), strings.Contains(name, "lint-staged"), strings.HasPrefix(name, "package."):
		return husky(filepath.Join(e.Config.Project.Root, huskyDir), file, e)
	case strings.Contains(name, "lefthook"), slices.ContainsFunc(hooks.Names(), func(hook string) bool { return file.Get(hook) != nil }):
		return lefthook(file, e)
	case filepath.Ext(name) == ".json":
		return piSteering(file, e)
	}
	return nil, unknown
}

// parse reads a file. One with no extension of a format is YAML, which takes in JSON.
func parse(path string) (*config.File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	name := path
	if filepath.Ext(path) == filepath.Base(path) {
		name += ".yaml"
	}
	file := config.Parse(name, data)
	file.Lint()
	file.Path = path
	problems := file.Problems()
	for i := range problems {
		problems[i].File = path
	}
	if problems != nil {
		return nil, problems
	}
	return file, nil
}

// Into returns the text of an existing config, which may be nil, with the result added. Its comments
// and values stay, and so an entry that is there already is not added again.
func (r *Result) Into(existing *config.File) ([]byte, error) {
	doc := &r.doc
	r.Changed = true
	if existing != nil {
		if problems := existing.Problems(); problems != nil {
			return nil, fmt.Errorf("fix the existing config first:\n%w", problems)
		}
		if ext := filepath.Ext(existing.Path); ext != ".yaml" && ext != ".yml" {
			return nil, fmt.Errorf("import adds to YAML only, and %s is not; move it aside, import, then merge by hand", existing.Path)
		}
		var old yaml.Node
		if err := yaml.Unmarshal([]byte(existing.Text()), &old); err != nil {
			return nil, err
		}
		if len(old.Content) > 0 && old.Content[0].Kind == yaml.MappingNode {
			r.Changed = false
			r.merge(old.Content[0], doc, "")
			doc = &old
		} else { // only comments
			doc.HeadComment = strings.TrimSpace(strings.TrimPrefix(existing.Text(), "---"))
		}
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(doc)
	return out.Bytes(), err
}

func (r *Result) merge(old, added *yaml.Node, where string) {
	switch {
	case old.Tag == "!!null":
		*old, r.Changed = *added, true
	case old.Kind == yaml.MappingNode && added.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(added.Content, 2) {
			if value := entry(old, pair[0].Value); value != nil {
				r.merge(value, pair[1], pair[0].Value)
			} else {
				old.Content, r.Changed = append(old.Content, pair...), true
			}
		}
	case old.Kind == yaml.SequenceNode && added.Kind == yaml.SequenceNode:
		for _, item := range added.Content {
			if !slices.ContainsFunc(old.Content, func(other *yaml.Node) bool { return identity(other) == identity(item) }) {
				old.Content, r.Changed = append(old.Content, item), true
			} else if item.Kind == yaml.MappingNode {
				r.Count--
				r.Left = append(r.Left, fmt.Sprintf("%s: %s already has one of that name", identity(item), where))
			}
		}
	case old.Kind == yaml.ScalarNode && added.Kind == yaml.SequenceNode:
		single := *old
		*old = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{&single}}
		r.merge(old, added, where)
	case old.Value != added.Value || old.Kind != added.Kind:
		r.Left = append(r.Left, where+": it is already set to something else")
	}
}

func entry(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && strings.EqualFold(pair[0].Value, key) {
			return pair[1]
		}
	}
	return nil
}

func identity(item *yaml.Node) string {
	if name := entry(item, "name"); name != nil {
		return name.Value
	}
	return item.Value
}

// Save writes a config atomically, through a symbolic link if it is one.
func Save(path string, text []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return renameio.WriteFile(path, text, 0o644)
}
