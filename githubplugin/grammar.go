package githubplugin

import "github.com/steer/steer/engine/argv"

// Flags that many commands share. gh does not list -h, but answers it with the help.
const (
	inherited   = "h|help R|repo= "
	bodyFlags   = "b|body= F|body-file= "
	formatFlags = "q|jq= json= t|template= "

	createFlags = inherited + bodyFlags + "a|assignee= attach= e|editor l|label= m|milestone= p|project= recover= T|template= t|title= w|web "
	editFlags   = inherited + bodyFlags + `add-assignee= add-label= add-project= attach= m|milestone= remove-assignee=
		remove-label= remove-milestone remove-project= t|title= `
	listFlags    = inherited + formatFlags + "app= a|assignee= A|author= l|label= L|limit= S|search= s|state= w|web "
	viewFlags    = inherited + formatFlags + "c|comments w|web"
	commentFlags = inherited + bodyFlags + "attach= create-if-none delete-last edit-last e|editor w|web yes"
)

// grammar has every flag of `gh pr` and `gh issue`. The other groups that take -R are here by name only,
// so that `gh -R owner/repo release delete` is seen for what it is. A level without Flags is read as any
// program without a table is.
var grammar = argv.Spec{Name: "gh", Style: argv.Cobra, Subs: []argv.Spec{
	{Name: "pr", Flags: inherited, Subs: []argv.Spec{
		{Name: "checkout|co", Flags: inherited + "b|branch= detach f|force recurse-submodules worktree="},
		{Name: "checks", Flags: inherited + formatFlags + "fail-fast i|interval= required watch w|web"},
		{Name: "close", Flags: inherited + "c|comment= d|delete-branch"},
		{Name: "comment", Flags: commentFlags},
		{Name: "create|new", Flags: createFlags + "B|base= d|draft dry-run f|fill fill-first fill-verbose H|head= no-maintainer-edit r|reviewer="},
		{Name: "diff", Flags: inherited + "allow-escape-sequences color= e|exclude= name-only patch w|web"},
		{Name: "edit", Flags: editFlags + "add-reviewer= B|base= remove-reviewer="},
		{Name: "list|ls", Flags: listFlags + "B|base= d|draft H|head="},
		{Name: "lock", Flags: inherited + "r|reason="},
		{Name: "merge", Flags: inherited + bodyFlags + `admin A|author-email= auto d|delete-branch disable-auto
			match-head-commit= m|merge r|rebase s|squash t|subject=`},
		{Name: "ready", Flags: inherited + "undo"},
		{Name: "reopen", Flags: inherited + "c|comment="},
		{Name: "revert", Flags: inherited + bodyFlags + "d|draft t|title="},
		{Name: "review", Flags: inherited + bodyFlags + "a|approve c|comment r|request-changes"},
		{Name: "status", Flags: inherited + formatFlags + "c|conflict-status"},
		{Name: "unlock", Flags: inherited},
		{Name: "update-branch", Flags: inherited + "rebase"},
		{Name: "view", Flags: viewFlags},
	}},
	{Name: "issue", Flags: inherited, Subs: []argv.Spec{
		{Name: "close", Flags: inherited + "c|comment= duplicate-of= r|reason="},
		{Name: "comment", Flags: commentFlags},
		{Name: "create|new", Flags: createFlags + "blocked-by= blocking= parent= type="},
		{Name: "delete", Flags: inherited + "yes"},
		{Name: "develop", Flags: inherited + "b|base= branch-repo= c|checkout i|issue-repo= l|list n|name= worktree="},
		{Name: "edit", Flags: editFlags + `add-blocked-by= add-blocking= add-sub-issue= parent= remove-blocked-by=
			remove-blocking= remove-parent remove-sub-issue= remove-type type=`},
		{Name: "list|ls", Flags: listFlags + "mention= m|milestone= type="},
		{Name: "lock", Flags: inherited + "r|reason="},
		{Name: "pin", Flags: inherited},
		{Name: "reopen", Flags: inherited + "c|comment="},
		{Name: "status", Flags: inherited + formatFlags},
		{Name: "transfer", Flags: inherited},
		{Name: "unlock", Flags: inherited},
		{Name: "unpin", Flags: inherited},
		{Name: "view", Flags: viewFlags},
	}},
	{Name: "cache", Subs: []argv.Spec{{Name: "delete"}, {Name: "list|ls"}}},
	{Name: "label", Subs: []argv.Spec{{Name: "clone"}, {Name: "create"}, {Name: "delete"}, {Name: "edit"}, {Name: "list|ls"}}},
	{Name: "release", Subs: []argv.Spec{
		{Name: "create|new"}, {Name: "delete"}, {Name: "delete-asset"}, {Name: "download"}, {Name: "edit"},
		{Name: "list|ls"}, {Name: "upload"}, {Name: "verify"}, {Name: "verify-asset"}, {Name: "view"},
	}},
	{Name: "run", Subs: []argv.Spec{
		{Name: "cancel"}, {Name: "delete"}, {Name: "download"}, {Name: "list|ls"}, {Name: "rerun"}, {Name: "view"}, {Name: "watch"},
	}},
	{Name: "secret", Subs: []argv.Spec{{Name: "delete|remove"}, {Name: "list|ls"}, {Name: "set"}}},
	{Name: "variable", Subs: []argv.Spec{{Name: "delete|remove"}, {Name: "get"}, {Name: "list|ls"}, {Name: "set"}}},
	{Name: "workflow", Subs: []argv.Spec{{Name: "disable"}, {Name: "enable"}, {Name: "list|ls"}, {Name: "run"}, {Name: "view"}}},
}}
