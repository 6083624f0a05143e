package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/steer/steer/engine/argv"
)

const xargsFlags = "0|null a|arg-file= d|delimiter= E= e|eof? I= J= i|replace? L= l|max-lines? " +
	"n|max-args= P|max-procs= R= S= s|max-chars= process-slot-var="

func (c *Command) unwrapXargs() {
	line := (&argv.Spec{InOrder: true, Flags: xargsFlags}).Parse(c.Args[1:])
	if len(line.Operands) == 0 {
		return
	}
	replace := line.Last("I", "J", "replace")
	lines := c.xargsInput(line, replace != "")
	items := slices.Concat(lines...)
	c.loose = c.loose || replace == "" && slices.ContainsFunc(items, unknown)
	if replace != "" {
		placeholder, _ := line.Value(replace)
		for _, item := range followed(items, Unknown) {
			c.Run(Nested{Args: c.filled(line.Operands, cmp.Or(placeholder, "{}"), item), consumesStdin: true})
		}
		return
	}
	batches := [][]string{items}
	if flag := line.Last("max-args", "L", "max-lines"); flag != "" && len(items) > 0 {
		value, _ := line.Value(flag)
		size, _ := strconv.Atoi(value)
		size = max(size, 1)
		if flag == "max-args" {
			batches = slices.Collect(slices.Chunk(items, size))
		} else {
			batches = nil
			for chunk := range slices.Chunk(lines, size) {
				batches = append(batches, slices.Concat(chunk...))
			}
		}
	}
	for _, batch := range followed(batches, []string{Unknown}) {
		c.w.step(len(line.Operands) / 8)
		c.Run(Nested{Args: slices.Concat(line.Operands, batch), consumesStdin: true})
	}
}

// xargsInput returns the items on each line of standard input.
func (c *Command) xargsInput(line *argv.Line, wholeLines bool) [][]string {
	input := c.sc.stdin
	if line.Has("arg-file") || strings.Contains(input, onDisk) || len(input) > maxInput {
		return [][]string{{Unknown}}
	}
	c.w.step(len(input) / 16)
	delimiter, _ := line.Value("delimiter")
	if line.Has("null") {
		delimiter = `\0`
	}
	var lines [][]string
	if delimiter = c.w.printf([]string{"%b", delimiter}); delimiter != "" {
		for item := range strings.SplitSeq(strings.TrimSuffix(input, delimiter), delimiter) {
			lines = append(lines, []string{item})
		}
		return lines
	}
	for text := range strings.SplitSeq(input, "\n") {
		if items := xargsItems(strings.TrimLeft(text, " \t"), wholeLines); len(items) > 0 {
			lines = append(lines, items)
		}
	}
	return lines
}

// xargsItems removes quotes and backslashes from a line and, unless whole, splits it at blanks.
func xargsItems(line string, whole bool) []string {
	var items []string
	var item []byte
	var open byte
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case open != 0 && b == open:
			open = 0
		case open != 0:
			item = append(item, b)
		case b == '"' || b == '\'':
			open, item = b, append([]byte{}, item...)
		case b == '\\' && i+1 < len(line):
			i++
			item = append(item, line[i])
		case whole || b != ' ' && b != '\t':
			item = append(item, b)
		case item != nil:
			items, item = append(items, string(item)), nil
		}
	}
	if open != 0 { // xargs gives up here
		return append(items, Unknown)
	}
	if item != nil {
		items = append(items, string(item))
	}
	return items
}

// followed returns the first few items, and rest in place of the others or of none.
func followed[T any](items []T, rest T) []T {
	if len(items) == 0 || len(items) > maxItems {
		return append(slices.Clip(items[:min(len(items), maxItems)]), rest)
	}
	return items
}

// filled returns a template with item in place of each placeholder.
func (c *Command) filled(template []string, placeholder, item string) []string {
	args := make([]string, len(template))
	for i, word := range template {
		c.w.spend(16 + len(word) + strings.Count(word, placeholder)*len(item))
		args[i] = strings.ReplaceAll(word, placeholder, item)
	}
	return args
}

func (c *Command) unwrapParallel() {
	words := (&argv.Spec{InOrder: true, Flags: "j|jobs= n|max-args= a|arg-file= halt= joblog= timeout="}).Parse(c.Args[1:]).Operands
	var items []string
	if i := slices.Index(words, ":::"); i >= 0 {
		words, items = words[:i], words[i+1:]
	} else {
		items = strings.SplitN(strings.TrimSpace(c.Stdin()), "\n", maxItems+1)
	}
	template := strings.Join(words, " ")
	if !strings.Contains(template, "{}") {
		template += " {}"
	}
	for _, item := range followed(items, Unknown) {
		if len(words) > 0 { // with no command, each item is one
			item = Quote(item)
		}
		c.Run(Nested{Script: c.filled([]string{template}, "{}", item)[0], consumesStdin: true})
	}
}
