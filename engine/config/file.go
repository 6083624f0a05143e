package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/viper"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a config file.
const (
	maxSize  = 1 << 20 // bytes
	maxDepth = 100     // mappings and lists inside one another
	maxKeys  = 1000    // in one mapping
)

var extensions = []string{".yaml", ".yml", ".toml", ".json", ".YAML", ".YML", ".TOML", ".JSON"}

// File is one decoded config file. A file that cannot be read has Problems and an empty Root.
type File struct {
	Path string
	Root *Node

	// Checked says that this text has passed every check before, so readers may leave out those that cost time.
	Checked bool

	data      []byte // exactly as stored
	text      []byte // data as UTF-8, without a byte order mark
	digest    string
	format    string
	spots     *spot
	problems  Problems
	undecoded bool // the text is not valid in its format
}

// Get returns a top-level entry. It returns nil if the entry or the file is absent.
func (f *File) Get(key string) *Node {
	if f == nil {
		return nil
	}
	return f.Root.Get(key)
}

// Text returns the file's content as UTF-8, without a byte order mark.
func (f *File) Text() string { return string(f.text) }

// Parse decodes YAML, TOML or JSON, chosen by the path's extension. It reads no file and never returns nil:
// text that is not valid gives a File with Problems.
func Parse(path string, data []byte) *File { return parse(path, data, "") }

// parse takes the nodes from the cache in store, if there is one.
func parse(path string, data []byte, store string) *File {
	f := emptyFile(path)
	f.data = data
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		f.fail(0, "%v; save the file as UTF-8", err)
		return f
	}
	f.text = text
	if len(bytes.TrimSpace(text)) == 0 {
		return f
	}
	if f.Checked = store != "" && f.loadNodes(store); f.Checked {
		return f
	}

	// No key holds a NUL, so viper splits none at its dots.
	decoder := &topLevel{}
	v := viper.NewWithOptions(viper.KeyDelimiter("\x00"), viper.WithDecoderRegistry(decoder))
	v.SetConfigType(f.format)
	if err := v.ReadConfig(bytes.NewReader(text)); err != nil {
		f.syntaxError(err)
		return f
	}
	settings := map[string]any{}
	for _, key := range decoder.keys {
		settings[strings.ToLower(key)] = v.Get(key)
	}
	if limit := exceeds(settings, 0); limit != "" {
		f.undecoded = true
		f.fail(0, "it is over the config limit of %s", limit)
		return f
	}
	f.Root = f.node(nil, "", settings)
	return f
}

// exceeds names a limit that a decoded value is over, or returns "".
func exceeds(value any, depth int) string {
	items, _ := value.([]any)
	if mapping, ok := value.(map[string]any); ok {
		if len(mapping) > maxKeys {
			return fmt.Sprint(maxKeys, " keys in one mapping")
		}
		items = slices.Collect(maps.Values(mapping))
	}
	if depth > maxDepth {
		return fmt.Sprint(maxDepth, " levels of nesting")
	}
	for _, item := range items {
		if limit := exceeds(item, depth+1); limit != "" {
			return limit
		}
	}
	return ""
}

// topLevel is viper's own decoder, which also notes the file's top-level keys. AllSettings would drop keys without a
// value, and with them their misspellings; AllKeys spells out every path, which takes gigabytes for deep or long keys.
type topLevel struct {
	codec viper.Decoder
	keys  []string
}

func (d *topLevel) Decoder(format string) (_ viper.Decoder, err error) {
	d.codec, err = viper.NewCodecRegistry().Decoder(format)
	return d, err
}

func (d *topLevel) Decode(text []byte, settings map[string]any) error {
	err := d.codec.Decode(text, settings)
	d.keys = slices.Collect(maps.Keys(settings))
	return err
}

func emptyFile(path string) *File {
	f := &File{Path: path, format: strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))}
	f.Root = &Node{Kind: Map, file: f}
	return f
}

func (f *File) node(parent *Node, key string, value any) *Node {
	n := &Node{Key: key, file: f, parent: parent}
	switch value := value.(type) {
	case nil:
	case string:
		n.Kind, n.Text = Scalar, value
	case []any:
		n.Kind = List
		for _, item := range value {
			n.Items = append(n.Items, f.node(n, "", item))
		}
	case map[string]any:
		n.Kind = Map
		for key, item := range value {
			n.Items = append(n.Items, f.node(n, key, item))
		}
		slices.SortFunc(n.Items, func(a, b *Node) int { return strings.Compare(a.Key, b.Key) })
	default:
		n.Kind, n.Text, n.typed = Scalar, fmt.Sprint(value), true
	}
	return n
}

// find reads the one file called stem plus a config extension. It returns nil if there is none.
func find(stem, store string) *File {
	var found *File
	var first fs.FileInfo
	for _, ext := range extensions {
		path := stem + ext
		info, err := os.Stat(path)
		switch {
		case Absent(err), os.SameFile(first, info): // some file systems ignore letter case
		case found != nil:
			found.fail(0, "%s also exists; keep one of the two", filepath.Base(path))
		default:
			found, first = read(path, store, info, err), info
		}
	}
	return found
}

func read(path, store string, info fs.FileInfo, err error) *File {
	var data []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > maxSize:
		err = fmt.Errorf("it is over the config size limit of %d MB", maxSize>>20)
	default:
		data, err = os.ReadFile(path)
	}
	if err != nil {
		f := emptyFile(path)
		f.fail(0, "cannot be read: %v", err)
		return f
	}
	return parse(path, data, store)
}

// Absent reports whether an error means that there is no such file, as with HOME=/dev/null.
func Absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }
