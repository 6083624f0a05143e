package gitplugin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/engine/shell"
)

// update is one ref that a push changes on the remote.
type update struct {
	source string // a local revision; "" deletes the ref
	ref    string // its full name; "" if the push names nothing steer can list
	force  bool
}

func (u update) facts(remote string) map[string]string {
	return map[string]string{
		"remote": remote, "source": u.source, "ref": u.ref, "destination": strings.TrimPrefix(u.ref, heads),
		"delete": strconv.FormatBool(u.source == "" && u.ref != ""),
		"force":  strconv.FormatBool(u.force),
		"tag":    strconv.FormatBool(strings.HasPrefix(u.ref, tags)),
	}
}

// pushActions predicts what a push sends. pre-push has the true answer.
func pushActions(exec *engine.Action) []*engine.Action {
	if exec.Line().Has("dry-run") {
		return nil
	}
	v := viewOf(exec)
	remote, updates := v.pushPlan()
	if len(updates) == 0 {
		updates = []update{{}}
	}
	var actions []*engine.Action
	for _, u := range updates {
		u.force = u.force || v.line.Has("force", "mirror")
		actions = append(actions, v.derive(Push, u.facts(remote)))
	}
	return actions
}

func (v *view) pushPlan() (remote string, updates []update) {
	line, branch := v.line, v.branch()
	if remote = line.Operand(0); remote == "" {
		given, _ := line.Value("repo")
		remote = cmp.Or(given, v.setting("branch."+branch+".pushRemote"), v.setting("remote.pushDefault"),
			v.setting("branch."+branch+".remote"), "origin")
	}
	specs := slices.Clone(line.Operands[min(1, len(line.Operands)):])
	switch {
	case line.Has("mirror") || v.enabled("remote."+remote+".mirror"):
		return remote, append(v.expandGlob(remote, "+refs/heads/*:refs/heads/*", true), update{source: tags + "*", ref: tags + "*", force: true})
	case line.Has("all", "branches"):
		specs = []string{heads + "*"}
	case len(specs) == 0 && !line.Has("tags"):
		specs = v.defaultSpecs(remote, branch)
	}
	for i := 0; i < len(specs); i++ {
		spec := specs[i]
		if spec == "tag" && i+1 < len(specs) {
			i++
			spec = tags + specs[i]
		}
		if line.Has("delete") {
			spec = ":" + spec
		}
		updates = append(updates, v.resolveSpec(remote, spec)...)
	}
	for _, spec := range specs {
		if excluded, ok := strings.CutPrefix(spec, "^"); ok {
			mapping := gitconfig.RefSpec(excluded + ":" + excluded)
			updates = slices.DeleteFunc(updates, func(u update) bool {
				return mapping.Validate() == nil && mapping.Match(plumbing.ReferenceName(u.ref))
			})
		}
	}
	if line.Has("tags") {
		updates = append(updates, update{source: tags + "*", ref: tags + "*"})
	}
	return remote, updates
}

// defaultSpecs is what git pushes when the command names no ref.
func (v *view) defaultSpecs(remote, branch string) []string {
	if specs := v.settings("remote." + remote + ".push"); specs != nil {
		return specs
	}
	switch v.setting("push.default") {
	case "nothing":
		return nil
	case "matching":
		return []string{":"}
	case "upstream", "tracking":
		if merge := v.setting("branch." + branch + ".merge"); merge != "" {
			return []string{"HEAD:" + merge}
		}
	}
	return []string{"HEAD"}
}

func (v *view) resolveSpec(remote, spec string) []update {
	plain, force := strings.CutPrefix(spec, "+")
	source, destination, explicit := strings.Cut(plain, ":")
	switch {
	case strings.HasPrefix(spec, "^"):
		return nil
	case plain == ":":
		return v.matching(remote, force)
	case strings.Contains(source, "*"):
		return v.expandGlob(remote, strings.TrimSuffix(spec, plain)+source+":"+cmp.Or(destination, source), v.line.Has("prune"))
	case destination != "":
		return []update{{source, v.qualify(remote, destination, source), force}}
	case isHead(source):
		return []update{{source, heads + v.branch(), force}}
	}
	u := update{source, v.qualify(remote, source, source), force}
	if explicit || !shell.Known(source) {
		return []update{u}
	}
	// A name alone goes where the config sends it.
	for _, configured := range v.settings("remote." + remote + ".push") {
		if mapping := gitconfig.RefSpec(configured); mapping.Validate() == nil && mapping.Match(plumbing.ReferenceName(u.ref)) {
			to := mapping.Dst(plumbing.ReferenceName(u.ref)).String()
			return []update{{source, v.qualify(remote, to, source), force || mapping.IsForceUpdate()}}
		}
	}
	if name, isBranch := strings.CutPrefix(u.ref, heads); isBranch && slices.Contains([]string{"upstream", "tracking"}, v.setting("push.default")) {
		u.ref = cmp.Or(v.setting("branch."+name+".merge"), u.ref)
	}
	return []update{u}
}

// matching lists the branches that both sides have. Of a remote that has never been fetched, any may be there.
func (v *view) matching(remote string, force bool) []update {
	tracked, _ := v.refs(remotes + remote + "/")
	updates := slices.DeleteFunc(v.expandGlob(remote, heads+"*:"+heads+"*", v.line.Has("prune")), func(u update) bool {
		return len(tracked) > 0 && shell.Known(u.ref) && !slices.Contains(tracked, remotes+remote+"/"+strings.TrimPrefix(u.ref, heads))
	})
	for i := range updates {
		updates[i].force = force
	}
	return updates
}

// qualify returns the full ref that a name means on the remote.
func (v *view) qualify(remote, name, source string) string {
	switch {
	case strings.HasPrefix(name, "refs/"):
		return name
	case strings.HasPrefix(name, "heads/") || strings.HasPrefix(name, "tags/"):
		return "refs/" + name
	case name == shell.Unknown || v.hasRef(heads+name) || v.hasRef(remotes+remote+"/"+name):
	case strings.HasPrefix(source, tags) || v.hasRef(tags+cmp.Or(source, name)):
		return tags + name
	}
	return heads + name
}

// expandGlob lists the branches that a wildcard refspec sends and, if it prunes, those it deletes.
func (v *view) expandGlob(remote, spec string, prune bool) []update {
	mapping := gitconfig.RefSpec(spec)
	force := mapping.IsForceUpdate()
	_, destination, _ := strings.Cut(spec, ":")
	if strings.HasPrefix(destination, tags) {
		return []update{{mapping.Src(), destination, force}}
	}
	local, listed := v.refs("refs/")
	if !listed || mapping.Validate() != nil || !shell.Known(spec) {
		return []update{{shell.Unknown, heads + shell.Unknown, force}}
	}
	var updates []update
	for _, ref := range local {
		name := plumbing.ReferenceName(ref)
		if mapping.Match(name) {
			updates = append(updates, update{ref, mapping.Dst(name).String(), force})
		}
		if branch, tracking := strings.CutPrefix(ref, remotes+remote+"/"); tracking && prune && branch != "HEAD" {
			back, there := gitconfig.RefSpec(destination+":"+mapping.Src()), plumbing.NewBranchReferenceName(branch)
			if back.Match(there) && !slices.Contains(local, back.Dst(there).String()) {
				updates = append(updates, update{"", there.String(), force})
			}
		}
	}
	return updates
}

// trackPush moves the remote-tracking branches, and sets upstreams where git would.
func (v *view) trackPush() {
	if v.line.Has("dry-run") {
		return
	}
	remote, updates := v.pushPlan()
	setsUpstream := v.line.Has("set-upstream") ||
		len(v.line.Operands) < 2 && v.enabled("push.autoSetupRemote") && v.upstream() == shell.Unknown
	for _, u := range updates {
		name, isBranch := strings.CutPrefix(u.ref, heads)
		switch tracking := remotes + remote + "/" + name; {
		case !isBranch:
			continue
		case u.source == "":
			v.cmd.Set(v.refFact(tracking), deleted)
			continue
		case v.isRemote(remote):
			v.setTip(tracking, v.tip(u.source))
		}
		branch := strings.TrimPrefix(u.source, heads)
		if isHead(branch) {
			branch = v.branch()
		}
		if setsUpstream {
			v.setUpstream(branch, remote, name)
		}
	}
}
