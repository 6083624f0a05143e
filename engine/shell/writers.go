package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steer/steer/engine/argv"
)

// writer describes a program that changes the files it is given.
type writer struct {
	flags string
	only  string // it writes only with this flag
	skip  int    // leading operands that are not files
	apply func(c *Command, line *argv.Line, files []string)
}

func writerNamed(name string) (writer, bool) {
	switch name {
	case "rm", "unlink", "rmdir", "shred", "trash":
		return writer{apply: leaving(removed)}, true
	case "mkdir":
		return writer{flags: "m|mode=", apply: makeDirs}, true
	case "touch":
		return writer{flags: "d|date= r|reference= t=", apply: touch}, true
	case "chmod", "chown", "chgrp", "chattr", "chflags":
		return writer{apply: changeMode}, true
	case "cp", "mv", "ln", "install", "rsync":
		return writer{flags: "t|target-directory= S|suffix= m|mode= o|owner= g|group= exclude= include=", apply: copyFiles}, true
	case "tee":
		return writer{flags: "a|append", apply: tee}, true
	case "truncate":
		return writer{flags: "s|size= r|reference=", apply: leaving(regular + Unknown)}, true
	case "sed", "gsed", "perl":
		return writer{flags: "i|in-place? e|expression= f|file= M?", only: "i", skip: 1, apply: leaving(regular + Unknown)}, true
	case "vi", "vim", "nvim", "nano", "ed", "ex", "emacs", "patch", "sponge", "dos2unix":
		return writer{apply: leaving(regular + Unknown)}, true
	}
	return writer{}, false
}

// changeFiles fills in Writes, and the files of the state after success.
func (c *Command) changeFiles() {
	if c.Name == "mktemp" {
		c.makeTemp()
		return
	}
	writer, ok := writerNamed(c.Name)
	if !ok {
		c.guessWrites()
		return
	}
	line := (&argv.Spec{Flags: writer.flags}).Parse(c.Args[1:])
	if writer.only != "" && !line.Has(writer.only) {
		return
	}
	if line.Has("e", "f") {
		writer.skip = 0
	}
	c.Inert()
	c.Print("")
	writer.apply(c, line, line.Operands[min(writer.skip, len(line.Operands)):])
}

// guessWrites goes by the flags that most programs use to name an output file or to edit in place.
func (c *Command) guessWrites() {
	if c.Wraps || reads(c.Name) && c.Name != "sort" {
		return
	}
	args := c.Args[1:]
	inPlace := slices.ContainsFunc(args, func(arg string) bool { return arg == "--write" || arg == "--in-place" || arg == "--fix" })
	for i, arg := range args {
		flag, value, attached := strings.Cut(arg, "=")
		switch {
		case inPlace && !strings.HasPrefix(arg, "-") && c.Stat(arg) == Regular:
			c.write(arg, regular+Unknown)
		case !namesOutput(c.Name, flag):
		case attached:
			c.write(value, Unknown)
		case i+1 < len(args) && args[i+1] != "." && c.Stat(args[i+1]) != Directory:
			c.write(args[i+1], Unknown)
		}
	}
}

func namesOutput(program, flag string) bool {
	switch flag {
	case "-o", "--output", "--out":
		return true
	case "of":
		return program == "dd"
	case "-O":
		return program == "wget"
	}
	return false
}

func (c *Command) write(word, what string) {
	path := c.Path(word)
	c.w.step(2 + len(what)/1024)
	c.Writes = append(c.Writes, path)
	if !c.IsGlob(word) {
		c.after = c.after.withFile(path, what)
		return
	}
	matches := c.w.glob(path)
	for key := range c.before.world.under(fileKey + path[:max(strings.IndexAny(path, "*?["), 0)]) {
		c.w.step(1)
		if ok, _ := filepath.Match(fileKey+path, key); ok && !hides(path, key[len(fileKey):]) {
			matches = append(matches, key[len(fileKey):])
		}
	}
	for _, match := range matches[:min(len(matches), maxMatches)] {
		c.w.step(1)
		c.Writes, c.after = append(c.Writes, match), c.after.withFile(match, what)
	}
}

// hides reports whether the shell passes over a path that a pattern matches, since only a literal dot takes a leading one.
func hides(pattern, path string) bool {
	globs, names := strings.Split(pattern, "/"), strings.Split(path, "/")
	for i := range min(len(globs), len(names)) {
		if strings.HasPrefix(names[i], ".") && !strings.HasPrefix(globs[i], ".") {
			return true
		}
	}
	return false
}

// glob matches a pattern one directory level at a time, so that /*/*/*/* does not read the whole disk.
func (w *walker) glob(pattern string) []string {
	if !filepath.IsAbs(pattern) {
		return nil
	}
	matches := []string{""}
	for name := range strings.SplitSeq(pattern[1:], "/") {
		var next []string
		for _, dir := range matches {
			if !hasGlob(name) && len(matches) == 1 {
				next = append(next, dir+"/"+name)
				continue
			}
			w.step(10)
			found, _ := filepath.Glob(dir + "/" + name) // a bad pattern matches nothing
			next = append(next, slices.DeleteFunc(found, func(path string) bool { return hides(name, filepath.Base(path)) })...)
			if len(next) >= maxMatches {
				break
			}
		}
		matches = next[:min(len(next), maxMatches)]
	}
	return matches
}

func leaving(what string) func(*Command, *argv.Line, []string) {
	return func(c *Command, _ *argv.Line, files []string) {
		for _, file := range files {
			if file != "" {
				c.write(file, what)
			}
		}
	}
}

func makeDirs(c *Command, _ *argv.Line, dirs []string) {
	for _, dir := range dirs {
		for path := c.Path(dir); Known(path) && len(path) > 1 && c.Stat(path) != Directory; path = filepath.Dir(path) {
			c.after = c.after.withFile(path, directory)
		}
	}
}

func touch(c *Command, _ *argv.Line, files []string) {
	for _, file := range files {
		if c.Stat(file) == Absent {
			c.write(file, regular)
		}
	}
}

// changeMode leaves the content as it is. A mode such as -x looks like a flag, so every operand is taken for a file.
func changeMode(c *Command, _ *argv.Line, files []string) {
	for _, file := range files {
		c.Writes = append(c.Writes, c.Path(file))
	}
}

func tee(c *Command, line *argv.Line, files []string) {
	c.Print(c.sc.stdin)
	for _, file := range files {
		text := c.sc.stdin
		if line.Has("append") && c.Stat(file) != Absent {
			text = c.w.appendOutput(c.content(c.Path(file)), text)
		}
		c.write(file, regular+text)
	}
}

func copyFiles(c *Command, line *argv.Line, files []string) {
	target, intoDir := line.Value("t")
	if !intoDir || c.Name == "rsync" {
		if len(files) < 2 {
			return
		}
		target, files = files[len(files)-1], files[:len(files)-1]
		intoDir = strings.HasSuffix(target, "/") || c.Stat(target) == Directory
	}
	for _, file := range files {
		to, what := target, Unknown
		if intoDir {
			to += "/" + filepath.Base(file)
		}
		if c.Stat(file) == Regular {
			what = regular + c.content(c.Path(file))
		}
		c.write(to, what)
		if c.Name == "mv" {
			c.write(file, removed)
		}
		if c.IsGlob(file) {
			c.inert = false
		}
	}
}

// makeTemp invents a name, so that what the script writes there can be read back.
func (c *Command) makeTemp() {
	line := (&argv.Spec{Flags: "d|directory u|dry-run p= tmpdir? suffix= t"}).Parse(c.Args[1:])
	name := cmp.Or(line.Operand(0), "tmp.XXX")
	if end := strings.LastIndex(name, "XXX"); end >= 0 {
		name = strings.TrimRight(name[:end], "X") + randomName(c.Seq) + name[end+3:]
	} else { // a prefix, on macOS
		name += "." + randomName(c.Seq)
	}
	suffix, _ := line.Value("suffix")
	name += suffix
	if line.Operand(0) == "" || line.Has("p", "tmpdir", "t") {
		parent, _ := line.Value(line.Last("p", "tmpdir"))
		name = strings.TrimSuffix(cmp.Or(parent, c.Getenv("TMPDIR"), "/tmp"), "/") + "/" + name
	}
	what := regular
	if line.Has("directory") {
		what = directory
	}
	if !line.Has("dry-run") {
		c.after = c.after.withFile(c.Path(name), what)
	}
	c.Inert()
	c.Print(name + "\n")
}
