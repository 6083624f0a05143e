package shell

import (
	"slices"
	"strings"
	"unicode"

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
	pipefailKey  = "!pipefail"
)

// A variable's value in state.vars starts with one of these. A value that paths disagree on is plain Unknown.
const (
	plainVar    = "v"
	exportedVar = "x"
	maybeVar    = "m" // exported on some paths
	arrayVar    = "a" // each element is followed by NUL
	looseVar    = "l" // positional parameters, of which each Unknown one may be any number
	unsetVar    = "u"
	awaitedVar  = "e" // unset, and exported once it is set
)

// opaqueArray has elements that are not known, nor how many.
const opaqueArray = arrayVar + Unknown + "\x00" + Unknown + "\x00"

const defaultIFS = " \t\n"

func scalar(value string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

// shellVariables have a value in every bash, which the environment does not show.
const shellVariables = " 0 ? ! - _ PPID RANDOM SRANDOM SECONDS LINENO UID EUID GROUPS HOSTNAME HOSTTYPE OSTYPE MACHTYPE " +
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
	case value == awaitedVar:
		return expand.Variable{Exported: true}
	case value[:1] == arrayVar:
		w.step(len(value) / 128)
		return expand.Variable{Set: true, Kind: expand.Indexed, List: splitArray(value)}
	default:
		return text(value[1:], value[:1] != plainVar)
	}
	switch name {
	case "IFS":
		return scalar(defaultIFS)
	case "$":
		return scalar(processID)
	}
	if value, ok := w.inherited(s, name); ok {
		return text(value, true)
	}
	if s.vars.get(uncertainKey) != "" || strings.HasPrefix(name, "BASH") || strings.HasPrefix(name, "ZSH_") ||
		listed(shellVariables, name) {
		return text(Unknown, false)
	}
	return expand.Variable{}
}

func (w *walker) inherited(s state, name string) (value string, ok bool) {
	if s.vars.get(clearedKey) != "" {
		return "", false
	}
	for _, pair := range slices.Backward(w.Env) {
		if len(pair) > len(name) && pair[len(name)] == '=' && strings.HasPrefix(pair, name) {
			return pair[len(name)+1:], true
		}
	}
	return "", false
}

// set assigns a variable, which stays exported if it was.
func (w *walker) set(s state, name, value string) state {
	w.step(len(value) / 1024)
	switch old := s.vars.get(name); {
	case strings.HasPrefix(old, arrayVar): // the first element
		w.spend(len(old))
		_, rest, _ := strings.Cut(old, "\x00")
		return s.mark(name, arrayVar+value+"\x00"+rest)
	case s.vars.get(allExportKey) == "" && (old == Unknown || strings.HasPrefix(old, maybeVar)), s.vars.get(allExportKey) == Unknown:
		return s.mark(name, maybeVar+value)
	case s.vars.get(allExportKey) != "" || w.lookup(s, name).Exported:
		return s.export(name, value)
	}
	return s.mark(name, plainVar+value)
}

// forgetNames makes Unknown every variable that an arithmetic expression names.
func (w *walker) forgetNames(s state, expr string) state {
	for name := range strings.FieldsFuncSeq(expr, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		w.step(1)
		if syntax.ValidName(name) {
			s = w.forget(s, name)
		}
	}
	return s
}

// forget makes a variable Unknown, with all its elements.
func (w *walker) forget(s state, name string) state {
	if strings.HasPrefix(s.vars.get(name), arrayVar) {
		return s.mark(name, opaqueArray)
	}
	return w.set(s, name, Unknown)
}

func (s state) export(name, value string) state { return s.mark(name, exportedVar+value) }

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
	if len(value) < 2 {
		return nil
	}
	items := strings.Split(value[1:], "\x00")
	return items[:len(items)-1]
}

// params returns $1, $2 and so on, and how many of them come before the first that may be any number of words.
func (s state) params() (params []string, counted int) {
	value := s.vars.get("@")
	params = splitArray(value)
	if i := slices.IndexFunc(params, unknown); i >= 0 && !strings.HasPrefix(value, arrayVar) {
		return params, i
	}
	return params, len(params)
}

func (s state) withParams(params []string, loose bool) state {
	if loose {
		return s.mark("@", looseVar+joinArray(params)[1:])
	}
	return s.mark("@", joinArray(params))
}

// started sets $0, $1 and so on.
func (s state) started(params []string, loose bool) state {
	if len(params) == 0 {
		return s
	}
	if loose && !Known(params[0]) {
		return s.mark("@", Unknown)
	}
	return s.mark("0", plainVar+params[0]).withParams(params[1:], loose)
}

// forChild keeps what a new program inherits.
func (w *walker) forChild(s state) state {
	child := s
	child.vars = table{}
	for key, value := range s.vars.under("") {
		w.spend(16)
		switch name, isFunc := strings.CutPrefix(key, funcKey); {
		case isFunc && s.vars.get(exportFnKey+name) != "", strings.HasPrefix(key, exportFnKey),
			key == clearedKey, key == uncertainKey, key == quietKey:
		case !syntax.ValidName(key) || key == "IFS":
			continue
		case value == Unknown || value[:1] == maybeVar:
			value = Unknown
		case value[:1] != exportedVar:
			if _, shadows := w.inherited(s, key); !shadows {
				continue
			}
			value = unsetVar
		}
		w.step(1)
		child = child.mark(key, value)
	}
	return child
}
