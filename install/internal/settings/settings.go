// Package settings adds hooks to an agent's JSON settings and takes them out again, leaving every other byte as it is.
//
// The settings have the shape {"hooks": {EVENT: [{"matcher": ..., "hooks": [{"type": "command", "command": ...}]}]}},
// and may have comments and trailing commas.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Group is one entry of an event's list.
type Group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []Handler `json:"hooks"`
}

// Handler is one hook.
type Handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
}

// Undo is what Remove needs to restore the text exactly: the inside of each object or list that was empty
// before Add, by its path. Any other that Remove empties was made by Add, and goes.
type Undo map[string]string

const (
	bom      = "\uFEFF"
	rootPath = "/"
	blank    = "blank" // in an Undo: the whole text, if it held no value
)

// File is parsed settings.
type File struct {
	bom, newline, indent string
	root                 hujson.Value
	blank                *string
}

// Parse reads settings. Nil stands for a file that does not exist.
func Parse(data []byte) (*File, error) {
	f := &File{newline: "\n", indent: "  "}
	text, marked := strings.CutPrefix(string(data), bom)
	if marked {
		f.bom = bom
	}
	if strings.Contains(text, "\r\n") {
		f.newline = "\r\n"
	}
	if _, err := hujson.Parse([]byte(text + "\n{}")); err == nil { // nothing but space and comments
		f.blank = new(text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += f.newline
		}
		text += "{}" + f.newline
		if data == nil {
			f.blank = nil
		}
	}
	var err error
	// The newline ends a last comment, and Bytes takes it off again.
	if f.root, err = hujson.Parse([]byte(text + "\n")); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := f.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if len(object.Members) > 0 {
		if _, indent, ok := lastLine(object.Members[0].Name.BeforeExtra); ok && indent != "" {
			f.indent = indent
		}
	}
	return f, nil
}

// Bytes returns the text.
func (f *File) Bytes() []byte {
	return append([]byte(f.bom), bytes.TrimSuffix(f.root.Pack(), []byte("\n"))...)
}

// Standard reports whether the text has neither comments nor trailing commas.
func (f *File) Standard() bool { return f.root.IsStandard() }

// HasBOM reports whether the text starts with a byte order mark.
func (f *File) HasBOM() bool { return f.bom != "" }

// Decode is json.Unmarshal of the value at a path of keys. It leaves the target alone if there is no such value.
func Decode[T any](f *File, target *T, path ...string) error {
	value := &f.root
	for _, key := range path {
		if value = member(value, key); value == nil {
			return nil
		}
	}
	standard := value.Clone()
	standard.Standardize()
	return json.Unmarshal(standard.Pack(), target)
}

// Add appends a group to an event's list, and notes in undo what Remove will need.
func (f *File) Add(event string, group Group, undo Undo) error {
	if f.blank != nil {
		undo[blank], f.blank = *f.blank, nil
	}
	var (
		parent *hujson.Value
		value  = &f.root
		path   = rootPath
		text   bytes.Buffer
	)
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(group); err != nil {
		return err
	}
	keys := []string{"hooks", event}
	for len(keys) > 0 {
		if _, ok := value.Value.(*hujson.Object); !ok {
			return fmt.Errorf("%q is not an object", strings.Trim(path, "/"))
		}
		if parent, value = value, member(value, keys[0]); value == nil {
			inner := "[" + text.String() + "]"
			if len(keys) == 2 {
				inner = fmt.Sprintf("{%q:%s}", event, inner)
			}
			return f.append(parent, path, keys[0], inner, undo)
		}
		path, keys = path+keys[0]+"/", keys[1:]
	}
	if _, ok := value.Value.(*hujson.Array); !ok {
		return fmt.Errorf("%q is not a list", strings.Trim(path, "/"))
	}
	return f.append(value, path, "", text.String(), undo)
}

// Remove takes out each handler whose command is owned, and whatever was there only to hold it.
// It returns the text, which is nil if nothing else is left and Add had made the file.
func (f *File) Remove(owned func(command string) bool, undo Undo, madeFile bool) []byte {
	isOwned := func(handler *hujson.Value) bool {
		command := member(handler, "command")
		if command == nil {
			return false
		}
		text, ok := command.Value.(hujson.Literal)
		return ok && owned(text.String())
	}
	// prune drops children, and reports whether the container should go too.
	prune := func(v *hujson.Value, path string, drop func(name string, child *hujson.Value) bool) bool {
		c := open(v)
		before := len(c.items)
		for i, item := range slices.Backward(c.items) {
			if drop(nameOf(item), &c.items[i].Value) {
				c.remove(i)
			}
		}
		emptied := before > 0 && len(c.items) == 0
		inside, existed := undo[path]
		if emptied && existed && strings.TrimSpace(string(c.end)) == strings.TrimSpace(inside) {
			c.end = hujson.Extra(inside)
		}
		c.close()
		return emptied && !existed && !hasComment(c.end)
	}
	prune(&f.root, rootPath, func(name string, hooks *hujson.Value) bool {
		return name == "hooks" && prune(hooks, "/hooks/", func(event string, groups *hujson.Value) bool {
			return prune(groups, "/hooks/"+event+"/", func(_ string, group *hujson.Value) bool {
				handlers := member(group, "hooks")
				return handlers != nil && prune(handlers, "", func(_ string, handler *hujson.Value) bool { return isOwned(handler) })
			})
		})
	})
	if root := open(&f.root); len(root.items) == 0 && !hasComment(root.end) {
		rest := slices.Concat(f.root.BeforeExtra, f.root.AfterExtra)
		if text, ok := undo[blank]; ok && strings.TrimSpace(string(rest)) == strings.TrimSpace(text) {
			return append([]byte{}, f.bom+text...)
		}
		if madeFile && !hasComment(rest) {
			return nil
		}
	}
	return f.Bytes()
}
