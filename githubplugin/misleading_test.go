package githubplugin

import (
	"cmp"
	"testing"
)

// An empty want means that the text is honest as it stands.
var correctionTests = []struct{ text, want string }{
	{"This does not fix #4", "This does not fix issue #4"},
	{"Doesn't close #4", "Doesn't close issue #4"},
	{"won’t resolve o/r#4", "won’t resolve issue o/r#4"},
	{"doesnt fix #4", "doesnt fix issue #4"},
	{"It DOES NOT FIX #4", "It DOES NOT FIX issue #4"},
	{"does **not** fix #4", "does **not** fix issue #4"},
	{"does not yet fully fix #4", "does not yet fully fix issue #4"},
	{"does not (yet) fix #4", "does not (yet) fix issue #4"},
	{"does not, by itself, fix #4", "does not, by itself, fix issue #4"},
	{"is not meant to close #4", "is not meant to close issue #4"},
	{"do not auto-close #4", "do not auto-close issue #4"},
	{"does not close or fix #4", "does not close or fix issue #4"},
	{"Groundwork (does not fix #4)", "Groundwork (does not fix issue #4)"},
	{"Groundwork (cannot fix #4)", "Groundwork (cannot fix issue #4)"},
	{"Groundwork--doesn't fix #4", "Groundwork--doesn't fix issue #4"},
	{"Groundwork—never fixes #4", "Groundwork—never fixes issue #4"},
	{"No longer fixes #4", "No longer fixes issue #4"},
	{"This fails to fix #4", "This fails to fix issue #4"},
	{"Nothing here fixes #4", "Nothing here fixes issue #4"},
	{"None of this closes #4", "None of this closes issue #4"},
	{"Partially fixes #4", "Partially fixes issue #4"},
	{"Not fixed: #4", "Not fixed: issue #4"},
	{"Not fixed:#4", "Not fixed: issue #4"},
	{"Tidy\n\nThe change does not\nfix #4 at all.", "Tidy\n\nThe change does not\nfix issue #4 at all."},
	{"neither fixes #4 nor closes #5", "neither fixes issue #4 nor closes issue #5"},
	{"Fixes #4 but does not fix #5, #6", "Fixes #4 but does not fix issue #5, #6"},
	{"may not always fix #4", "may not always fix issue #4"},
	{"does not permanently fix #4", "does not permanently fix issue #4"},
	{"does not, however, fix #4", "does not, however, fix issue #4"},
	{"must not auto close #4", "must not auto close issue #4"},
	{"We have yet to fix #4", "We have yet to fix issue #4"},
	{"Partially-fixes: #4", "Partially-fixes: issue #4"},
	{"Does-not-close: #4", "Does-not-close: issue #4"},
	{"A follow-up will fix #4", "A follow-up will fix issue #4"},
	{"A separate pull request will close #4", "A separate pull request will close issue #4"},
	{"Fixes #4 partially.", "Fixes issue #4 partially."},
	{"Fixes #4 (partial)", "Fixes issue #4 (partial)"},
	{"Resolves #4, only in part: the rest is hard", "Resolves issue #4, only in part: the rest is hard"},
	{"squash! Closes #4, #5\n\nDoes not fix #6", "squash! Closes #4, #5\n\nDoes not fix issue #6"},

	{"Fixes #4 and #5 across the app", "Fixes #4 and fixes #5 across the app"},
	{"Fixes #4, #5 reported by Ann", "Fixes #4, fixes #5 reported by Ann"},
	{"Closes #4, #5", "Closes #4, closes #5"},
	{"Fixes #4 #5", "Fixes #4 fixes #5"},
	{"Fixes: #4,#5", "Fixes: #4,fixes #5"},
	{"Resolves #4, #5, and o/r#6.", "Resolves #4, resolves #5, and resolves o/r#6."},
	{"Fix #4 & #5 by locking", "Fix #4 & fix #5 by locking"},
	{"Fix #4/#5", "Fix #4/fix #5"},
	{"Closes #4,\n#5 and\n#6", "Closes #4,\ncloses #5 and\ncloses #6"},
	{"Closes #4 and https://github.com/o/r/issues/5", "Closes #4 and closes https://github.com/o/r/issues/5"},
	{"Closes #4 and #5, #6 is next", "Closes #4 and closes #5, #6 is next"},
	{"Closes #4, #5\nNext come the docs", "Closes #4, closes #5\nNext come the docs"},

	{"Fixes #4", ""},
	{"Do not crash, fixes #4", ""},
	{"Do not crash (fixes #4)", ""},
	{"Retry when it does not (fixes #4)", ""},
	{"Retry when it does not, fixes #4", ""},
	{"Retry when it doesn't - fixes #4", ""},
	{"Retry when it does not. Fixes #4", ""},
	{"Retry when it does not\nFixes #4", ""},
	{"Retry when it does not\n\nfixes #4", ""},
	{"- warn if not\n- fixes #4", ""},
	{"* warn if not\n* fixes #4", ""},
	{"Say whether it is set or not fixes #4", ""},
	{"Handle the case where login fails fixes #4", ""},
	{"Make the timeout longer to fix #4", ""},
	{"Render the partial to fix #4", ""},
	{"Rename the header partial fixes #4", ""},
	{"Default to none fixes #4", ""},
	{"Do nothing to fix #4", ""},
	{"Don't do this to fix #4", ""},
	{"If it does not this fixes #4", ""},
	{"Not only fixes #4 but is faster", ""},
	{"Don't retry to fix #4", ""},
	{"Don't forget to close #4", ""},
	{"Never auto-complete to fix #4", ""},
	{"Fix #4: do not fix names", ""},
	{"does not fix issue #4", ""},
	{"Reject `does not fix #4` and `Closes #4, #5`", ""},
	{"<!-- Closes #4, #5 -->", ""},
	{"Closes #4, closes #5", ""},
	{"Closes #4, #5\n\nCloses #5", ""},
	{"Closes #4, refs #5, #6", ""},
	{"Fix #4 (#5)", ""},
	{"Fixes #4. #5 was a duplicate.", ""},
	{"Fixes #4; #5 too, maybe", ""},
	{"Fixes #4 and #5 remains open", ""},
	{"Fixes #4, #5 and #6 are next", ""},
	{"Fixes #4 and #5's typo", ""},
	{"Fixes #4\n#5 has the rest", ""},
	{"Fixes #4, #333fff was too dark", ""},
	{"Fixes #4, #5 adds the rest", ""},
	{"Fixes #4, #5 introduced it", ""},
	{"Fix #4, #5 broke sorting", ""},
	{"Fix #4 partially loaded images", ""},
	{"Fixes #4\nPartially.", ""},
	{"Not merely fixes #4", ""},
	{"Do not reply to fix #4", ""},
	{"This will fix #4", ""},
	{"Using a separate thread will fix #4", ""},
	{"This follow-up will fix #4", ""},
	{"Add a not-found-fix #4", ""},
	{"fixup! Closes #4, #5", ""},
	{"Revert \"Closes #4, #5\"\n\nIt was slow.", ""},
}

func TestCorrections(t *testing.T) {
	for _, test := range correctionTests {
		if got, want := correct(test.text, slips(test.text)), cmp.Or(test.want, test.text); got != want {
			t.Errorf("%q becomes %q, want %q", test.text, got, want)
		}
	}
}

func TestOnlyChangedLinesAreShown(t *testing.T) {
	const text = "Keep the total\n\n  It does not fix #3.\nA long story.\nCloses #4, #5\n"
	found := slips(text)
	if got, want := correctedLines(text, found), "It does not fix issue #3.\nCloses #4, closes #5"; got != want {
		t.Errorf("lines are %q, want %q", got, want)
	}
	want := "This text would close #3: GitHub acts on the keyword and ignores the words around it. " +
		"This text would leave #5 open: GitHub needs a keyword before each issue."
	if got := describeSlips(found); got != want {
		t.Errorf("description is %q, want %q", got, want)
	}
}
