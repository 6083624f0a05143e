package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Keys of state.vars besides variable names. None can be the name of one.
const (
	funcKey      = "func:"  // + name: index into walker.bodies
	exportFnKey  = "xfunc:" // + name
	aliasKey     = "alias:" // + name
	localKey     = "local:" // + call depth + ":" + name: the value to restore
	trapKey      = "!trap"
	dirsKey      = "!dirs"      // the pushd stack
	clearedKey   = "!cleared"   // the starting environment no longer applies
	uncertainKey = "!uncertain" // unseen code has run in this shell, so an unset variable may be set
	quietKey     = "!quiet"     // standard output was redirected for good, by exec
	allExportKey = "!allexport"
)

// A variable's value in state.vars starts with one of these. A value that paths disagree on is plain Unknown.
const (
	plainVar    = "v"
	exportedVar = "x"
	arrayVar    = "a" // each element is followed by NUL
	unsetVar    = "u"
)

// shellVariables have a value in every bash, which the environment does not show.
const shellVariables = " ? $ ! - _ PPID RANDOM SRANDOM SECONDS LINENO UID EUID GROUPS HOSTNAME HOSTTYPE OSTYPE MACHTYPE " +
	"EPOCHSECONDS EPOCHREALTIME FUNCNAME PIPESTATUS REPLY MAPFILE OPTARG OPTIND SHELLOPTS DIRSTACK "

func (w *walker) lookup(s state, name string) expand.Variable {
	text := func(value string, exported bool) expand.Variable {
		return expand.Variable{Set: true, Kind: expand.String, Str: value, Exported: exported}
	}
	if name == "PWD" {
		return text(s.dir, true)
	}
	switch value := s.vars.get(name); {
	case value == "":
	case value == Unknown:
		return text(Unknown, true)
	case value == unsetVar:
		return expand.Variable{}
	case value[:1] == arrayVar:
		return expand.Variable{Set: true, Kind: expand.Indexed, List: splitArray(value)}
	default:
		return text(value[1:], value[:1] == exportedVar)
	}
	if name == "IFS" {
		return expand.Variable{}
	}
	if value, ok := w.inherited(s, name); ok {
		return text(value, true)
	}
	if s.vars.get(uncertainKey) != "" || strings.HasPrefix(name, "BASH") || strings.HasPrefix(name, "ZSH_") ||
		strings.Contains(shellVariables, " "+name+" ") {
		return text(Unknown, false)
	}
	return expand.Variable{}
}

func (w *walker) inherited(s state, name string) (value string, ok bool) {
	if s.vars.get(clearedKey) != "" {
		return "", false
	}
	for _, pair := range w.Env {
		if len(pair) > len(name) && pair[len(name)] == '=' && strings.HasPrefix(pair, name) {
			value, ok = pair[len(name)+1:], true
		}
	}
	return value, ok
}

// set assigns a variable, which stays exported if it was.
func (w *walker) set(s state, name, value string) state {
	if w.lookup(s, name).Exported || s.vars.get(allExportKey) != "" {
		return s.export(name, value)
	}
	s.vars = s.vars.with(name, plainVar+value)
	return s
}

func (s state) export(name, value string) state {
	s.vars = s.vars.with(name, exportedVar+value)
	return s
}

func (s state) mark(key, value string) state {
	s.vars = s.vars.with(key, value)
	return s
}

func joinArray(items []string) string {
	if len(items) == 0 {
		return arrayVar
	}
	return arrayVar + strings.Join(items, "\x00") + "\x00"
}

func splitArray(value string) []string {
	if value == Unknown {
		return []string{Unknown}
	}
	items := strings.Split(strings.TrimPrefix(value, arrayVar), "\x00")
	return items[:len(items)-1]
}

func (s state) params() []string { return splitArray(s.vars.get("@")) }

// withParams sets $0, $1 and so on.
func (s state) withParams(params []string) state {
	if len(params) == 0 {
		params = []string{Unknown}
	}
	return s.mark("0", plainVar+params[0]).mark("@", joinArray(params[1:]))
}

// forChild keeps what a new program inherits.
func (w *walker) forChild(s state) state {
	child := s
	child.vars = table{}
	for key, value := range s.vars.under("") {
		w.spend(64)
		name, isFunc := strings.CutPrefix(key, funcKey)
		isVar := syntax.ValidName(key) && (value == Unknown || value[:1] == exportedVar || value == unsetVar)
		if isVar || isFunc && s.vars.get(exportFnKey+name) != "" || strings.HasPrefix(key, exportFnKey) ||
			key == clearedKey || key == uncertainKey {
			child.vars = child.vars.with(key, value)
		}
	}
	return child
}
