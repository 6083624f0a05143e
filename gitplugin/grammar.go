package gitplugin

import (
	"strings"

	"github.com/steer/steer/engine/argv"
)

// The flags are those of git 2.39 and 2.56 together. A subcommand with a table lists all of its flags,
// because whether a prefix is unique depends on them all.
const (
	pathspecFlags = " pathspec-from-file= pathspec-file-nul"
	patchFlags    = " p|patch auto-advance U|unified= inter-hunk-context="
	switchFlags   = ` guess q|quiet recurse-submodules? progress m|merge conflict= d|detach t|track? f|force orphan=
		overwrite-ignore ignore-other-worktrees`
	sequencerFlags = ` quit continue abort skip cleanup= n|no-commit e|edit r s|signoff m|mainline= rerere-autoupdate
		strategy= X|strategy-option= S|gpg-sign?`
	mergeFlags = ` n stat summary compact-summary log? squash commit e|edit cleanup= ff ff-only verify-signatures s|strategy=
		X|strategy-option= v|verbose q|quiet allow-unrelated-histories progress S|gpg-sign? autostash no-verify`
	sendFlags = ` v|verbose q|quiet all mirror n|dry-run f|force force-with-lease? force-if-includes thin receive-pack= exec=
		progress signed? atomic o|push-option=`
	listFlags  = " contains= no-contains= with= without= merged= no-merged= column? sort= points-at= format= color? i|ignore-case omit-empty l|list"
	stashFlags = "k|keep-index S|staged q|quiet u|include-untracked a|all m|message=" + patchFlags + pathspecFlags
)

var grammar = argv.Spec{
	Name: "git", Style: argv.Git, InOrder: true,
	Flags: `C= c= git-dir= work-tree= namespace= config-env= super-prefix= attr-source= exec-path? list-cmds? bare
		p|paginate P|no-pager h|help v|version`,
	Subs: []argv.Spec{
		{Name: "commit", Flags: `q|quiet v|verbose F|file= author= date= m|message= c|reedit-message= C|reuse-message= fixup= squash=
			reset-author trailer= s|signoff t|template= e|edit cleanup= status S|gpg-sign? a|all i|include interactive o|only
			n|no-verify dry-run short branch ahead-behind porcelain long z|null amend no-post-rewrite u|untracked-files?
			allow-empty allow-empty-message` + patchFlags + pathspecFlags},
		{Name: "push", Flags: `repo= branches d|delete tags porcelain recurse-submodules= u|set-upstream prune no-verify follow-tags
			4|ipv4 6|ipv6` + sendFlags},
		{Name: "add|stage", Flags: `n|dry-run v|verbose i|interactive e|edit f|force u|update renormalize N|intent-to-add A|all
			ignore-removal refresh ignore-errors ignore-missing sparse chmod= warn-embedded-repo resolved` + patchFlags + pathspecFlags},
		{Name: "checkout", Flags: "b= B= l overlay 2|ours 3|theirs ignore-skip-worktree-bits" + switchFlags + patchFlags + pathspecFlags},
		{Name: "switch", Flags: "c|create= C|force-create= discard-changes" + switchFlags},
		{Name: "restore", Flags: `s|source= S|staged W|worktree ignore-unmerged overlay q|quiet recurse-submodules? progress m|merge
			conflict= 2|ours 3|theirs ignore-skip-worktree-bits` + patchFlags + pathspecFlags},
		{Name: "reset", Flags: "q|quiet no-refresh mixed soft hard merge keep recurse-submodules? N|intent-to-add" + patchFlags + pathspecFlags},
		{Name: "branch", Flags: `v|verbose q|quiet t|track? set-upstream u|set-upstream-to= unset-upstream r|remotes abbrev? a|all
			d|delete D m|move M c|copy C show-current create-reflog edit-description f|force recurse-submodules delete-merged=
			dry-run forked=` + listFlags},
		{Name: "tag", Flags: `n? d|delete v|verify a|annotate m|message= F|file= e|edit s|sign cleanup= u|local-user= f|force
			create-reflog trailer=` + listFlags},
		{Name: "merge", Flags: "rerere-autoupdate m|message= F|file= into-name= abort quit continue overwrite-ignore signoff" + mergeFlags},
		{Name: "pull", Flags: `recurse-submodules? r|rebase? signoff? all a|append upload-pack= f|force t|tags p|prune j|jobs? dry-run
			k|keep depth= shallow-since= shallow-exclude= deepen= unshallow update-shallow refmap= o|server-option= 4|ipv4 6|ipv6
			negotiation-tip= negotiation-restrict= negotiation-include= show-forced-updates set-upstream` + mergeFlags},
		{Name: "cherry-pick", Flags: "x ff allow-empty allow-empty-message keep-redundant-commits empty=" + sequencerFlags},
		{Name: "revert", Flags: "reference" + sequencerFlags},
		{Name: "am", Flags: `i|interactive b|binary 3|3way q|quiet s|signoff u|utf8 k|keep keep-non-patch m|message-id keep-cr c|scissors
			quoted-cr= whitespace= ignore-space-change ignore-whitespace directory= exclude= include= C= p= patch-format= reject
			resolvemsg= continue r|resolved skip abort quit retry show-current-patch? allow-empty committer-date-is-author-date
			ignore-date rerere-autoupdate S|gpg-sign? empty= rebasing n|no-verify`},
		{Name: "rebase", Flags: `onto= keep-base no-verify q|quiet v|verbose n|no-stat signoff committer-date-is-author-date
			reset-author-date ignore-date C= ignore-whitespace whitespace= f|force-rebase no-ff continue skip abort quit edit-todo
			show-current-patch apply m|merge i|interactive p|preserve-merges rerere-autoupdate empty= k|keep-empty autosquash
			update-refs S|gpg-sign? autostash x|exec= allow-empty-message r|rebase-merges? fork-point s|strategy=
			X|strategy-option= root reschedule-failed-exec reapply-cherry-picks trailer=`},
		{Name: "clean", Flags: "q|quiet n|dry-run f|force i|interactive d e|exclude= x X"},
		{Name: "stash", Flags: stashFlags, Subs: []argv.Spec{
			{Name: "push", Flags: stashFlags}, {Name: "save", Flags: stashFlags},
			{Name: "pop"}, {Name: "apply"}, {Name: "drop"}, {Name: "clear"}, {Name: "branch"},
			{Name: "list"}, {Name: "show"}, {Name: "create"}, {Name: "store"},
		}},
		{Name: "worktree", Subs: []argv.Spec{
			{Name: "add", Flags: "f|force b= B= d|detach checkout lock reason= q|quiet track guess-remote orphan relative-paths"},
		}},
		{Name: "config", Flags: `global system local worktree f|file= blob= get get-all get-regexp get-urlmatch replace-all add unset
			unset-all rename-section remove-section l|list fixed-value e|edit get-color get-colorbool t|type= bool int bool-or-int
			bool-or-str path expiry-date z|null name-only includes show-origin show-scope default= all regexp value= url=
			comment= append show-names`},
		{Name: "init", Flags: "template= bare shared? q|quiet separate-git-dir= b|initial-branch= object-format= ref-format="},
		{Name: "clone", Flags: `v|verbose q|quiet progress reject-shallow n|no-checkout bare naked mirror l|local no-hardlinks s|shared
			recurse-submodules? recursive? j|jobs= template= reference= reference-if-able= dissociate o|origin= b|branch=
			u|upload-pack= depth= shallow-since= shallow-exclude= single-branch no-tags shallow-submodules separate-git-dir=
			c|config= server-option= 4|ipv4 6|ipv6 filter= also-filter-submodules remote-submodules sparse bundle-uri= revision=
			ref-format=`},
		{Name: "symbolic-ref", Flags: "q|quiet d|delete short recurse m="},
		{Name: "send-pack", Flags: "remote= stateless-rpc stdin helper-status" + sendFlags},
		{Name: "submodule", Subs: []argv.Spec{{Name: "foreach", InOrder: true}}},
		{Name: "bisect", Subs: []argv.Spec{{Name: "run", InOrder: true}}},
		{Name: "remote", Subs: []argv.Spec{
			{Name: "add", Flags: "f|fetch tags t|track= m|master= mirror?"},
			{Name: "set-url"}, {Name: "remove|rm"}, {Name: "rename"}, {Name: "update"},
		}},
		{Name: "update-ref", Flags: "m= d no-deref z stdin create-reflog 0|batch-updates"},
		{Name: "fetch"}, {Name: "rev-parse"}, {Name: "show-ref"}, {Name: "rm"}, {Name: "mv"}, {Name: "apply"},
	},
}

// readOnly lists git's own commands that change nothing steer tracks. No alias can shadow one.
const readOnly = " status diff log show grep blame annotate shortlog describe help version reflog notes whatchanged cherry " +
	"ls-files ls-remote ls-tree cat-file rev-list name-rev merge-base merge-tree for-each-ref show-branch range-diff " +
	"diff-tree diff-files diff-index difftool check-ignore check-attr check-ref-format count-objects fsck gc prune repack var " +
	"hash-object commit-tree write-tree maintenance verify-commit verify-tag interpret-trailers stripspace "

func isReadOnly(command string) bool { return strings.Contains(readOnly, " "+command+" ") }

// untracked lists git's other commands, and git-lfs. They may write files, but need no search for an alias.
const untracked = " archive format-patch bundle sparse-checkout mergetool rerere update-index read-tree checkout-index " +
	"merge-file replace pack-refs fast-export credential request-pull lfs "

func isUntracked(command string) bool { return strings.Contains(untracked, " "+command+" ") }

// subcommand returns the first word after git's own flags, or "" if the command only prints help.
func subcommand(line *argv.Line) string {
	for _, flags := range [][]argv.Flag{line.Global, line.Flags} {
		for _, flag := range flags {
			if flag.Is("h") || flag.Is("help") {
				return ""
			}
		}
	}
	if len(line.Sub) > 0 {
		return line.Sub[0]
	}
	return line.Operand(0)
}

// globalFlags returns the flags that came before the subcommand.
func globalFlags(line *argv.Line) *argv.Line {
	if len(line.Sub) == 0 {
		return line
	}
	return &argv.Line{Flags: line.Global}
}
