package githubplugin

import (
	"slices"
	"strings"
	"testing"
)

func closed(text string) string {
	var issues []string
	for _, ref := range ClosingReferences(text) {
		issues = append(issues, ref.Issue.String())
	}
	return strings.Join(issues, " ")
}

var closingTests = []struct{ text, want string }{
	{"close #1 closes #2 closed #3 fix #4 fixes #5 fixed #6 resolve #7 resolves #8 resolved #9", "#1 #2 #3 #4 #5 #6 #7 #8 #9"},
	{"FIXES #1", "#1"},
	{"Closes: #1, closes:#2, closes\t  #3", "#1 #2 #3"},
	{"Keep the total (fixes #41).", "#41"},
	{"[Fix #1] **Fixes #2** _fixes #3_ - fixes #4", "#1 #2 #3 #4"},
	{"Summary\r\n\r\nCloses #1\r\n", "#1"},
	{"\uFEFFCloses #1", "#1"},
	{"合計を修正fixes #1です", "#1"},
	{"Fixes my-org/web.site_2#7", "my-org/web.site_2#7"},
	{"Fixes https://github.com/o/r/issues/7.", "o/r#7"},
	{"Fixes: http://git.example.com:8443/o/r/issues/7#issuecomment-1", "o/r#7"},
	{"does not fix #1", "#1"},
	{"Closes #1, #2 and #3", "#1"},
	{"Fix fix #1", "#1"},

	{"", ""},
	{"#1", ""},
	{"Refs #1, see #2", ""},
	{"prefix #1 hotfix #2 unresolved #3 bug_fix #4 préfix #5 2fix #6", ""},
	{"fixing #1 closer #2 fixes_it #3", ""},
	{"fix #12abc fix #12_a fix # 1 fix #0 fix #-1 fix #+1 fix #١ fix 12 fix GH-12", ""},
	{"fix #99999999999999999999999", ""},
	{"Fixes#1", ""},
	{"Fixes issue #1", ""},
	{"Fixes\n#1", ""},
	{"Fixes:\n\n#1", ""},
	{"fix(cart): #1", ""},
	{"Fixes r#1 fixes a/b/c#1 fixes /r#1", ""},
	{"Fixes https://github.com/o/r/pull/7 fixes https://github.com/o/issues/7 fixes https:///o/r/issues/7", ""},
	{"Fixes https://github.com/o/r/issues/new", ""},

	{"`fixes #1`", ""},
	{"Fixes `#1`", ""},
	{"Fixes `x` #1", ""},
	{"``a ` fixes #1``", ""},
	{"`a\nfixes #1`", ""},
	{"`a` fixes #1 `b`", "#1"},
	{"a stray ` fixes #1", "#1"},
	{"a stray `\n\nFixes #1 in `b`", "#1"},
	{"- a stray `\n- fixes #1 in `b`", "#1"},
	{"\\`fixes #1\\`", "#1"},
	{"```\nfixes #1\n\nfixes #2\n```\nfixes #3", "#3"},
	{"~~~text\r\nfixes #1\r\n~~~\r\nfixes #2", "#2"},
	{"````\n```\nfixes #1\n```\n````\nfixes #2", "#2"},
	{"1. ```sh\n   fixes #1\n   ```\n\nfixes #2", "#2"},
	{"> ```\n> fixes #1\n> ```", ""},
	{"```\nfixes #1", ""},
	{"```a``` fixes #1", "#1"},
	{"<code>fixes #1</code> <pre>\nfixes #2\n</pre> fixes #3", "#3"},
	{"<pre lang=\"sh\">fixes #1</pre> <code class=x>fixes #2</code> <prefix> fixes #3 </pre>", "#3"},
	{"    Fixes #1", "#1"}, // git indents the messages in a squash

	{"<!-- Closes #1 -->", ""},
	{"<!--\n\nCloses #1\n-->\nCloses #2", "#2"},
	{"<!-- a -->`b` fixes #1", "#1"},
	{"<!-- a ` --> fixes #1 `", "#1"},
	{"`<!--` fixes #1 `-->`", "#1"},
	{"<!-- never closed\nCloses #1", ""},
	{"Escape <!-- in names, fixes #1", "#1"},

	{"---\nnote: closes #1\n---\nCloses #2", "#2"},
	{"\uFEFF---\r\nnote: closes #1\r\n...\r\n", ""},
	{"---\nCloses #1", "#1"},
	{"Summary\n---\nCloses #1\n---", "#1"},
}

func TestClosingReferences(t *testing.T) {
	for _, test := range closingTests {
		if got := closed(test.text); got != test.want {
			t.Errorf("%q closes %q, want %q", test.text, got, test.want)
		}
	}
}

func TestReferenceFields(t *testing.T) {
	got := ClosingReferences("`é` Fixed: https://github.com/o/r/issues/7!")
	want := []Reference{{Keyword: "Fixed", Issue: Issue{Host: "github.com", Repo: "o/r", Number: 7}, Start: 5, End: 43}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzClosingReferences(f *testing.F) {
	for _, test := range closingTests {
		f.Add(test.text)
	}
	for _, test := range correctionTests {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, ref := range ClosingReferences(text) {
			if ref.Start < end || ref.End <= ref.Start || ref.End > len(text) {
				t.Fatalf("%+v is out of place", ref)
			}
			end = ref.End
			if alone := ClosingReferences(text[ref.Start:ref.End]); len(alone) != 1 || alone[0].Issue != ref.Issue {
				t.Fatalf("%+v reads as %+v on its own", ref, alone)
			}
		}
		if !strings.Contains(text, "-->") && closed("<!-- "+text+" -->") != "" {
			t.Fatal("a reference counts inside a comment")
		}
		if !strings.Contains(text, "~~~") && closed("~~~\n"+text+"\n~~~") != "" {
			t.Fatal("a reference counts inside a fence")
		}
		if corrected := correct(text, slips(text)); slips(corrected) != nil {
			t.Fatalf("the correction %q is itself misleading", corrected)
		}
	})
}

func BenchmarkClosingReferences(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":    "Keep the `total` after a reload, which fixes #12 and more.\n",
		"unclosed": "a <!-- <code> \\`` ",
		"keywords": "not fix fix a/b ",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				slips(text)
			}
		})
	}
}
