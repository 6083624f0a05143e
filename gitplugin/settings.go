package gitplugin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steer/steer/engine/argv"
	"github.com/steer/steer/engine/shell"
	"github.com/steer/steer/gitplugin/repo"
)

// settings returns a config key's values, the winning one last. The only value is Unknown if git cannot tell.
func (v *view) settings(key string) []string {
	key = repo.ConfigKey(key)
	var values []string
	switch set := cmp.Or(v.fact(configFact+v.common+":"+key), v.fact(configFact+":"+key)); set {
	case "":
		source := v.disk
		if source == nil {
			source = v.shared(&repo.Repo{})
		}
		var err error
		if values, err = source.Config(key); err != nil {
			values = []string{shell.Unknown}
		}
	case deleted:
	default:
		values = strings.Split(strings.TrimPrefix(set, "="), "\x00")
	}
	for _, s := range v.passedSettings() {
		if s.key == key {
			values = append(slices.Clip(values), s.value)
		}
	}
	return values
}

func (v *view) setting(key string) string {
	if values := v.settings(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (v *view) enabled(key string) bool { return isTrue(v.setting(key)) }

func isTrue(value string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
}

func (v *view) isRemote(name string) bool { return v.setting("remote."+name+".url") != "" }

type setting struct{ key, value string }

// passedSettings are those that the script gives this one command, through variables or git's own flags.
func (v *view) passedSettings() []setting {
	if v.cmd == nil {
		return nil
	}
	var passed []setting
	add := func(pair string) {
		key, value, hasValue := strings.Cut(pair, "=")
		if !hasValue {
			value = "true"
		}
		passed = append(passed, setting{repo.ConfigKey(key), value})
	}
	for name, value := range v.cmd.Exports() {
		if n, ok := strings.CutPrefix(name, "GIT_CONFIG_KEY_"); ok && value != v.action.Check.Getenv(name) {
			add(value + "=" + v.cmd.Getenv("GIT_CONFIG_VALUE_"+n))
		} else if name == "GIT_CONFIG_PARAMETERS" {
			for pair := range strings.SplitSeq(strings.Trim(value, "' "), "' '") {
				add(strings.Replace(pair, "'='", "=", 1))
			}
		}
	}
	for _, flag := range globalFlags(v.line).Flags {
		if flag.Is("c") {
			add(flag.Value)
		} else if key, variable, _ := strings.Cut(flag.Value, "="); flag.Is("config-env") {
			add(key + "=" + v.cmd.Getenv(variable))
		}
	}
	return passed
}

// configChange returns what a `git config` command sets or removes. The value is deleted for a removal, else starts with "=".
func configChange(line *argv.Line) (key, value string) {
	verb, operands := "", line.Operands
	if len(operands) > 0 && !strings.Contains(operands[0], ".") && !line.Has("remove-section", "rename-section") {
		verb, operands = operands[0], operands[1:]
	}
	switch {
	case len(operands) == 0:
	case verb == "unset" || line.Has("unset", "unset-all"):
		return repo.ConfigKey(operands[0]), deleted
	case len(operands) > 1 && (verb == "set" || verb == "") &&
		!line.Has("get", "get-all", "get-regexp", "get-urlmatch", "get-color", "get-colorbool", "rename-section"):
		return repo.ConfigKey(operands[0]), "=" + operands[1]
	}
	return "", ""
}

// upstream returns the short name of the branch's upstream. It is Unknown if there is none.
func (v *view) upstream() string {
	branch := v.branch()
	if !shell.Known(branch) {
		return shell.Unknown
	}
	remote, merge := v.setting("branch."+branch+".remote"), v.setting("branch."+branch+".merge")
	if remote == "" || merge == "" || !shell.Known(remote+merge) {
		return shell.Unknown
	}
	return strings.TrimPrefix(remote+"/"+strings.TrimPrefix(merge, heads), "./")
}

// set gives a key its values. With none it removes the key.
func (v *view) set(key string, values ...string) {
	fact := deleted
	if len(values) > 0 {
		fact = "=" + strings.Join(values, "\x00")
	}
	v.cmd.Set(configFact+v.common+":"+repo.ConfigKey(key), fact)
}

func (v *view) setUpstream(branch, remote, name string) {
	v.set("branch."+branch+".remote", remote)
	v.set("branch."+branch+".merge", heads+name)
}

func (v *view) unsetUpstream(branch string) {
	v.set("branch." + branch + ".remote")
	v.set("branch." + branch + ".merge")
}

func (v *view) copyUpstream(from, to string) {
	if merge := v.setting("branch." + from + ".merge"); merge != "" {
		v.setUpstream(to, v.setting("branch."+from+".remote"), strings.TrimPrefix(merge, heads))
	}
}
