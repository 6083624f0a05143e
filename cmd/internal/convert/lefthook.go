package convert

import (
	"cmp"
	"maps"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/config"
	"github.com/steer/steer/hooks"
)

// lefthookHook converts one hook of a lefthook config.
type lefthookHook struct {
	*jobSet
	file *config.File
	name string
	node *config.Node
}

func lefthook(file *config.File, e *engine.Engine) (*Result, error) {
	set := newJobSet(e)
	set.Replaces = []string{"lefthook"}
	// The last of these are about lefthook itself, and mean nothing without it.
	set.result.leaveOthers(file.Root, "", append(hooks.Names(), "templates", "glob_matcher", "source_dir", "source_dir_local", "$schema",
		"min_version", "lefthook", "output", "skip_output", "colors", "no_tty", "assert_lefthook_installed", "no_auto_install")...)
	for _, name := range hooks.Names() {
		if n := file.Get(name); n != nil {
			lefthookHook{set, file, name, n}.convert()
		}
	}
	if problems := file.Problems(); problems != nil {
		return nil, problems
	}
	locals, _ := filepath.Glob(filepath.Join(filepath.Dir(file.Path), "*lefthook-local.*")) // a bad pattern finds none
	for _, local := range slices.DeleteFunc(locals, func(local string) bool { return local == filepath.Clean(file.Path) }) {
		set.leavef("%s: it is personal; its jobs belong in ~/.config/steer/config.yaml", local)
	}
	return set.finish(file.Path)
}

func (h lefthookHook) convert() {
	h.result.leaveOthers(h.node, h.name+": ", "jobs", "commands", "scripts", "parallel", "piped", "follow", "exclude", "exclude_tags", "skip", "only", "files")
	base := job{Verbose: h.node.Get("follow").Bool()}
	if !h.inherit(&base, h.node, h.name) {
		return
	}
	defer h.noteOrder(h.node, h.name, 0)
	for _, n := range h.node.Get("jobs").List() {
		h.job(base, n, n.Get("name").Str(), n.Get("script").Str())
	}
	for _, n := range byPriority(h.node.Get("scripts")) {
		h.job(base, n, n.Name(), n.Name())
	}
	for _, n := range byPriority(h.node.Get("commands")) {
		h.job(base, n, n.Name(), "")
	}
}

// noteOrder tells if the jobs of a hook or a group, those from an index on, ran in an order that they may depend on.
func (h lefthookHook) noteOrder(n *config.Node, where string, from int) {
	const advice = "steer runs fixers in order and other jobs at once, so join steps that depend on each other with &&"
	jobs, steps := h.Hooks[h.name][from:], 0
	for _, j := range jobs {
		if !j.Fix && !j.Interactive && !strings.Contains(j.Run, "{files}") {
			steps++
		}
	}
	if n.Get("piped").Bool() && len(jobs) > 1 {
		h.leavef("%s: piped; %s", where, advice)
	} else if !n.Get("parallel").Bool() && steps > 1 {
		h.leavef("%s: the order of its jobs; %s", where, advice)
	}
}

// byPriority orders entries as lefthook does: by priority, with none last, and then by name.
func byPriority(n *config.Node) []*config.Node {
	priority := func(n *config.Node) int { return cmp.Or(n.Get("priority").Int(), math.MaxInt) }
	return slices.SortedStableFunc(slices.Values(n.Entries()), func(a, b *config.Node) int { return cmp.Compare(priority(a), priority(b)) })
}

// job converts a job, a command or a script, given what its hook and groups have set.
func (h lefthookHook) job(j job, n *config.Node, name, script string) {
	where := h.name + " job " + cmp.Or(name, script, nameFor(n.Get("run").Str()))
	h.result.leaveOthers(n, where+": ", "name", "run", "script", "runner", "args", "group", "root", "glob", "exclude", "env",
		"timeout", "stage_fixed", "skip", "only", "priority", "use_stdin", "interactive", "tags", "files")
	excluded := h.node.Get("exclude_tags").Strings()
	for _, tag := range append(strings.Fields(strings.Join(n.Get("tags").Strings(), " ")), name) {
		if slices.Contains(excluded, tag) {
			h.leavef("%s: exclude_tags switches it off", where)
			return
		}
	}
	if !h.inherit(&j, n, where) {
		return
	}
	if group := n.Get("group"); group != nil {
		j.Root = cmp.Or(group.Get("root").Str(), j.Root)
		defer h.noteOrder(group, where, len(h.Hooks[h.name]))
		for _, member := range group.Get("jobs").List() {
			h.job(j, member, member.Get("name").Str(), member.Get("script").Str())
		}
		return
	}
	if j.Root = strings.Trim(path.Clean("/"+j.Root), "/"); script == "" {
		j.Run = strings.TrimSpace(n.Get("run").Str() + " " + n.Get("args").Str())
	} else {
		script = path.Join(strings.Repeat("../", len(strings.FieldsFunc(j.Root, func(r rune) bool { return r == '/' }))),
			cmp.Or(h.file.Get("source_dir").Str(), ".lefthook"), h.name, script)
		j.Run = strings.TrimSpace(n.Get("runner").Str() + " " + quote(script) + " " + cmp.Or(n.Get("args").Str(), `"$@"`))
		name = cmp.Or(name, path.Base(script))
	}
	j.Name, j.Timeout, j.Fix = name, n.Get("timeout").Str(), n.Get("stage_fixed").Bool() && h.name == "pre-commit"
	j.Interactive = n.Get("interactive").Bool()
	if h.command(&j, where, cmp.Or(n.Get("files"), h.node.Get("files")) != nil) && h.rebase(&j, where) {
		h.add(h.name, j)
	}
}

// inherit applies the keys that hooks, groups and jobs share. It reports false if nothing below them would run.
func (h lefthookHook) inherit(j *job, n *config.Node, where string) bool {
	j.Root = cmp.Or(n.Get("root").Str(), j.Root)
	j.Glob = slices.Concat(j.Glob, n.Get("glob").Strings())
	for _, exclude := range n.Get("exclude").Strings() {
		if n.Get("exclude").Kind == config.Scalar && strings.ContainsAny(exclude, `^$|\(`) {
			h.leavef("%s: exclude %s is a regular expression; write it as globs", where, exclude)
		} else {
			j.Exclude = append(slices.Clone(j.Exclude), exclude)
		}
	}
	env := map[string]string{}
	maps.Copy(env, j.Env)
	for _, variable := range n.Get("env").Entries() {
		env[variable.Name()] = variable.Str()
	}
	j.Env = env

	var only, never []string
	if j.When != nil {
		if only = j.When.Branch; j.When.Not != nil {
			never = j.When.Not.Branch
		}
	}
	for _, item := range n.Get("skip").List() {
		switch {
		case item.Get("ref") != nil:
			never = append(slices.Clone(never), branchPattern(item.Get("ref").Str()))
		case item.Text == "merge" || item.Text == "rebase":
			j.Skip = append(slices.Clone(j.Skip), item.Text)
		case item.Text == "true":
			h.leavef("%s: it is always skipped", where)
			return false
		case item.Text != "false":
			h.leavef("%s: skip: %s; use `when`", where, cmp.Or(item.Text, item.Get("run").Str()))
		}
	}
	for _, item := range n.Get("only").List() {
		if item.Get("ref") == nil {
			h.leavef("%s: the whole of it, since it runs only on %s; use `when`", where, cmp.Or(item.Text, item.Get("run").Str()))
			return false
		}
		only = append(slices.Clone(only), branchPattern(item.Get("ref").Str()))
	}
	if never != nil {
		j.When = &when{Branch: only, Not: &when{Branch: never}}
	} else if only != nil {
		j.When = &when{Branch: only}
	}
	return true
}

func branchPattern(glob string) string {
	return "^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(glob)) + "$"
}

// command rewrites lefthook's placeholders. It reports false if one has no counterpart.
func (h lefthookHook) command(j *job, where string, ownFiles bool) bool {
	for _, template := range h.file.Get("templates").Entries() {
		j.Run = strings.ReplaceAll(j.Run, "{"+template.Name()+"}", template.Str())
	}
	j.Name = cmp.Or(j.Name, nameFor(j.Run))
	switch {
	case strings.Contains(j.Run, "{all_files}"):
		h.leavef("%s: the whole of it, since {all_files} has no counterpart; use {files}, or $(git ls-files)", where)
		return false
	case strings.Contains(j.Run, "{cmd}"):
		h.leavef("%s: the whole of it, since {cmd} stands for a command in another file", where)
		return false
	case ownFiles && !strings.Contains(j.Run, "_files}"):
		h.leavef("%s: its `files` command; it gets the staged or pushed files instead", where)
	}
	j.Run = arguments(strings.NewReplacer("{staged_files}", "{files}", "{push_files}", "{files}", "{lefthook_job_name}", quote(j.Name)).Replace(j.Run))
	h.isolateStager(h.name, j)
	if strings.Contains(j.Run, "\n") { // lefthook goes on after a line that fails
		j.Run = "set +e\n" + j.Run
	}
	return true
}

// arguments turns {0}, {1} and so on into the shell's parameters. lefthook fills them in within any quotes.
func arguments(text string) string {
	open := "" // the quote that the text so far has not closed
	return regexp.MustCompile(`\$?\{\d\}|\\.|["']`).ReplaceAllStringFunc(text, func(token string) string {
		switch {
		case token == open, open == "'" && token == `\'`:
			open = ""
		case open == "" && len(token) == 1:
			open = token
		case token == "{0}" && open == "":
			return `"$@"`
		case token[0] == '{':
			name := strings.Replace(token[1:2], "0", "*", 1)
			if open == `"` {
				return "${" + name + "}"
			}
			return open + `"$` + name + `"` + open
		}
		return token
	})
}

// rebase rewrites a job's globs, which lefthook reads from the top of the repository and steer from the job's root.
func (h lefthookHook) rebase(j *job, where string) bool {
	convert := func(globs []string) (kept []string) {
		for _, glob := range globs {
			if h.file.Get("glob_matcher").Str() != "doublestar" {
				glob = crossSlashes(glob)
			}
			rest, below := strings.CutPrefix(glob, j.Root+"/")
			switch {
			case strings.HasPrefix(glob, "**/") && !strings.Contains(glob[3:], "/"):
				kept = append(kept, glob[3:])
			case strings.HasPrefix(glob, "**/"):
				kept = append(kept, glob)
			case !below && j.Root != "":
				h.leavef("%s: the pattern %s, which does not start with the job's root", where, glob)
			case strings.Contains(rest, "/"):
				kept = append(kept, rest)
			default:
				kept = append(kept, "/"+rest)
			}
		}
		return kept
	}
	had := len(j.Glob)
	if j.Glob, j.Exclude = convert(j.Glob), convert(j.Exclude); had > 0 && j.Glob == nil {
		h.leavef("%s: the whole of it, since none of its globs is left", where)
		return false
	}
	return true
}

// crossSlashes rewrites a glob of lefthook's default matcher, in which one star reaches into directories.
func crossSlashes(glob string) string {
	parts := strings.Split(glob, "/")
	for i, part := range parts {
		switch {
		case part == "*" || part == "**":
			parts[i] = "**"
		case (strings.HasPrefix(part, "*") || strings.HasPrefix(part, "{*")) && (i == 0 || parts[i-1] != "**"):
			parts[i] = "**/" + strings.ReplaceAll(part, "**", "*")
		}
	}
	return strings.Join(slices.Compact(parts), "/")
}
