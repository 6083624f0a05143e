package settings

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// container is an object or a list, opened for editing. The items of a list have no name.
type container struct {
	value *hujson.Value
	items []hujson.ObjectMember
	end   hujson.Extra // the space and comments before the closing bracket
}

// open returns an empty container for a value that is neither.
func open(v *hujson.Value) *container {
	c := &container{value: v}
	switch value := v.Value.(type) {
	case *hujson.Object:
		c.items, c.end = value.Members, value.AfterExtra
	case *hujson.Array:
		c.end = value.AfterExtra
		for _, element := range value.Elements {
			c.items = append(c.items, hujson.ObjectMember{Value: element})
		}
	}
	return c
}

func (c *container) close() {
	switch value := c.value.Value.(type) {
	case *hujson.Object:
		value.Members, value.AfterExtra = c.items, c.end
	case *hujson.Array:
		value.Elements, value.AfterExtra = nil, c.end
		for _, item := range c.items {
			value.Elements = append(value.Elements, item.Value)
		}
	}
}

// lead returns the space and comments before an item, or before the closing bracket if i is past the last.
func (c *container) lead(i int) *hujson.Extra {
	switch {
	case i == len(c.items):
		return &c.end
	case c.items[i].Name.Value == nil:
		return &c.items[i].Value.BeforeExtra
	}
	return &c.items[i].Name.BeforeExtra
}

// remove drops an item with the line that it starts, and keeps the comments before it.
func (c *container) remove(i int) {
	kept, _, _ := lastLine(*c.lead(i))
	next := c.lead(i + 1)
	if hasComment(hujson.Extra(kept)) && !strings.HasPrefix(strings.TrimLeft(string(*next), " \t\r"), "\n") {
		kept = string(*c.lead(i)) // a line comment needs its newline
	}
	*next = append(hujson.Extra(kept), *next...)
	// hujson writes a trailing comma if the last value has a non-nil AfterExtra.
	if i > 0 && i == len(c.items)-1 {
		if previous := &c.items[i-1].Value; c.items[i].Value.AfterExtra == nil {
			c.end, previous.AfterExtra = slices.Concat(previous.AfterExtra, c.end), nil
		} else {
			previous.AfterExtra = append(hujson.Extra{}, previous.AfterExtra...)
		}
	}
	c.items = slices.Delete(c.items, i, i+1)
}

// append adds JSON text to a container, laid out like its neighbours. Name is "" for a list.
func (f *File) append(v *hujson.Value, path, name, text string, undo Undo) error {
	c, margin := open(v), strings.Repeat(f.indent, strings.Count(path, "/"))
	if len(c.items) == 0 {
		undo[path] = string(c.end)
		if _, _, ok := lastLine(c.end); !ok {
			c.end = slices.Concat(c.end, []byte(f.newline+strings.TrimPrefix(margin, f.indent)))
		}
	}
	var (
		laidOut bytes.Buffer
		lead    string
		err     error
	)
	// A comment that ends the last item's line stays on that line.
	if comments, _, ok := lastLine(c.end); ok {
		lead, c.end = comments+f.newline+margin, c.end[len(comments):]
		err = json.Indent(&laidOut, []byte(strings.TrimSpace(text)), margin, f.indent)
	} else {
		err = json.Compact(&laidOut, []byte(text))
	}
	if err != nil {
		return err
	}
	var item hujson.ObjectMember
	if item.Value, err = hujson.Parse(bytes.ReplaceAll(laidOut.Bytes(), []byte("\n"), []byte(f.newline))); err != nil {
		return err
	}
	if name != "" {
		item.Name.Value, item.Value.BeforeExtra = hujson.String(name), hujson.Extra(" ")
	}
	if len(c.items) > 0 && c.items[len(c.items)-1].Value.AfterExtra != nil {
		item.Value.AfterExtra = hujson.Extra{}
	}
	c.items = append(c.items, item)
	*c.lead(len(c.items) - 1) = hujson.Extra(lead)
	c.close()
	return nil
}

// member returns an object's value for a key, or nil. Of a repeated key the last counts, as it does for the agents.
func member(v *hujson.Value, key string) *hujson.Value {
	if object, ok := v.Value.(*hujson.Object); ok {
		for i, item := range slices.Backward(object.Members) {
			if nameOf(item) == key {
				return &object.Members[i].Value
			}
		}
	}
	return nil
}

func nameOf(item hujson.ObjectMember) string {
	if name, ok := item.Name.Value.(hujson.Literal); ok {
		return name.String()
	}
	return ""
}

// lastLine splits extra around its last line break, if only indentation follows that. Otherwise before is all of it.
func lastLine(extra hujson.Extra) (before, indent string, ok bool) {
	text := string(extra)
	before, ok = strings.CutSuffix(strings.TrimRight(text, " \t"), "\n")
	if !ok {
		return text, "", false
	}
	return strings.TrimSuffix(before, "\r"), text[len(before)+1:], true
}

func hasComment(extra hujson.Extra) bool { return len(bytes.TrimSpace(extra)) > 0 }
