package config

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"
)

// spot is what viper forgets about a value: its line and its spelling.
// Spots come from a second parse, which a valid config on the hot path never pays for.
type spot struct {
	key, text string
	line      int
	items     []*spot
}

func (s *spot) child(key string) *spot {
	for _, item := range s.items {
		if strings.EqualFold(item.key, key) {
			return item
		}
	}
	return nil
}

// spot returns the node's own spot, or failing that the nearest ancestor's.
func (n *Node) spot() (at *spot, exact bool) {
	if n.file == nil {
		return &spot{}, false
	}
	if n.parent == nil {
		return n.file.locate(), true
	}
	at, exact = n.parent.spot()
	if !exact {
		return at, false
	}
	if n.parent.Kind == Map {
		if own := at.child(n.Key); own != nil {
			return own, true
		}
	} else if i := slices.Index(n.parent.Items, n); i < len(at.items) {
		return at.items[i], true
	}
	return at, false
}

// Lint records the mistakes that decoding hides: a key given twice, and a second YAML document.
func (f *File) Lint() {
	if f != nil && len(f.problems) == 0 {
		f.lint(f.locate())
	}
}

func (f *File) lint(s *spot) {
	seen := map[string]int{}
	for _, item := range s.items {
		key := strings.ToLower(item.key)
		if first, again := seen[key]; again && key != "" {
			f.fail(item.line, "key %q is already set on line %d; merge the two", item.key, first)
		}
		seen[key] = item.line
		f.lint(item)
	}
}

func (f *File) locate() *spot {
	if f.spots == nil {
		f.spots = &spot{line: 1}
		switch {
		case f.undecoded:
		case f.format == "toml":
			f.locateTOML()
		case f.format == "json":
			decoder := json.NewDecoder(bytes.NewReader(f.text))
			decoder.UseNumber()
			f.spots = f.locateJSON(decoder)
		default:
			f.locateYAML()
		}
	}
	return f.spots
}

func (f *File) locateYAML() {
	decoder := yaml.NewDecoder(bytes.NewReader(f.text))
	var doc yaml.Node
	if decoder.Decode(&doc) != nil || len(doc.Content) == 0 {
		return
	}
	f.spots = yamlSpot(doc.Content[0])
	for decoder.Decode(&doc) == nil {
		if len(doc.Content) > 0 && len(doc.Content[0].Content) > 0 {
			f.fail(doc.Line, "a second YAML document would be ignored; remove the --- line")
		}
	}
}

func yamlSpot(n *yaml.Node) *spot {
	if n.Kind == yaml.AliasNode {
		return yamlSpot(n.Alias)
	}
	s := &spot{line: n.Line, text: n.Value}
	if n.Kind != yaml.MappingNode {
		for _, item := range n.Content {
			s.items = append(s.items, yamlSpot(item))
		}
		return s
	}
	var merged []*spot
	for pair := range slices.Chunk(n.Content, 2) {
		item := yamlSpot(pair[1])
		if pair[0].Tag == "!!merge" {
			merged = item.items
			continue
		}
		item.key, item.line = pair[0].Value, pair[0].Line
		s.items = append(s.items, item)
	}
	for _, item := range merged {
		if s.child(item.key) == nil {
			s.items = append(s.items, item)
		}
	}
	return s
}

func (f *File) locateJSON(decoder *json.Decoder) *spot {
	token, _ := decoder.Token() // viper has accepted the text
	s := &spot{line: f.lineAt(int(decoder.InputOffset()))}
	switch token := token.(type) {
	case string:
		s.text = token
	case json.Number:
		s.text = token.String()
	case json.Delim:
		for decoder.More() {
			item := f.locateJSON(decoder)
			if token == '{' {
				key := item
				item = f.locateJSON(decoder)
				item.key, item.line = key.text, key.line
			}
			s.items = append(s.items, item)
		}
		_, _ = decoder.Token()
	}
	return s
}

func (f *File) locateTOML() {
	var parser unstable.Parser
	parser.Reset(f.text)
	table := f.spots
	for parser.NextExpression() {
		switch expr := parser.Expression(); expr.Kind {
		case unstable.KeyValue:
			f.tomlValue(f.tomlKey(table, expr), expr.Value())
		case unstable.Table:
			table = f.tomlKey(f.spots, expr)
		case unstable.ArrayTable:
			list := f.tomlKey(f.spots, expr)
			table = &spot{line: f.lineAt(int(expr.Child().Raw.Offset))}
			list.items = append(list.items, table)
		}
	}
}

// tomlKey follows a dotted key down from s, making spots as it goes.
func (f *File) tomlKey(s *spot, expr *unstable.Node) *spot {
	for parts := expr.Key(); parts.Next(); {
		if n := len(s.items); n > 0 && s.items[n-1].key == "" {
			s = s.items[n-1] // a key below an array of tables belongs to the latest table
		}
		key := string(parts.Node().Data)
		i := slices.IndexFunc(s.items, func(item *spot) bool { return item.key == key })
		if i < 0 {
			i = len(s.items)
			s.items = append(s.items, &spot{key: key, line: f.lineAt(int(parts.Node().Raw.Offset))})
		}
		s = s.items[i]
	}
	return s
}

func (f *File) tomlValue(s *spot, value *unstable.Node) {
	s.text = string(value.Data)
	for children := value.Children(); children.Next(); {
		child := children.Node()
		if child.Kind == unstable.KeyValue {
			f.tomlValue(f.tomlKey(s, child), child.Value())
			continue
		}
		item := &spot{line: s.line}
		if child.Raw.Length > 0 {
			item.line = f.lineAt(int(child.Raw.Offset))
		}
		f.tomlValue(item, child)
		s.items = append(s.items, item)
	}
}
