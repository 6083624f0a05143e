package shell

import (
	"os/user"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// environ shows an evaluation's state to the expand package.
type environ evaluation

func (v *environ) Get(name string) expand.Variable {
	if strings.HasPrefix(name, "HOME ") { // ~user
		return expand.Variable{}
	}
	variable := v.get(name)
	if name == "HOME" && !variable.IsSet() && !slices.Contains(v.names, name) { // ~ is then the account's directory
		if account, err := user.Current(); err == nil {
			return scalar(account.HomeDir)
		}
	}
	// The expand package reads these two for every word.
	if (name == "PWD" || name == "IFS") && !slices.Contains(v.names, name) {
		if name == "IFS" && (!Known(variable.Str) || len(variable.Str) > 64) {
			return scalar(defaultIFS)
		}
		return variable
	}
	v.w.step(1 + sizeOf(variable)/1024)
	v.tainted = v.tainted || !Known(variable.Str) || slices.ContainsFunc(variable.List, unknown)
	return variable
}

func sizeOf(variable expand.Variable) int {
	size := len(variable.Str)
	for _, item := range variable.List {
		size += 16 + len(item)
	}
	return size
}

func (v *environ) get(name string) expand.Variable {
	position, err := 0, strconv.ErrSyntax
	if name != "" && name[0] >= '1' && name[0] <= '9' {
		position, err = strconv.Atoi(name)
	}
	if err != nil && name != "#" && name != "*" && name != "@" {
		return v.w.lookup(v.state, name)
	}
	params, counted := v.state.params()
	v.w.step(len(params) / 16)
	switch {
	case name == "*" || name == "@":
		return expand.Variable{Set: true, Kind: expand.Indexed, List: params}
	case position > 0 && position <= counted:
		return scalar(params[position-1])
	case counted < len(params):
		return scalar(Unknown)
	case name == "#":
		return scalar(strconv.Itoa(len(params)))
	}
	return expand.Variable{}
}

func (v *environ) Each(func(string, expand.Variable) bool) { v.tainted = true }

func (v *environ) Set(name string, value expand.Variable) error {
	if v.tainted || value.Kind != expand.String {
		value.Str = Unknown
	}
	v.state = v.w.set(v.state, name, value.Str)
	return nil
}
