package settings

import (
	"strings"
	"testing"
)

const ours = "the test's own hook"

func isOurs(command string) bool { return command == ours }

func add(t *testing.T, data []byte, undo Undo) ([]byte, error) {
	t.Helper()
	file, err := Parse(data)
	for _, event := range []string{"Before", "After"} {
		if err == nil {
			err = file.Add(event, Group{Hooks: []Handler{{"command", ours}}}, undo)
		}
	}
	if err != nil {
		return nil, err
	}
	return file.Bytes(), nil
}

func remove(t *testing.T, data []byte, undo Undo, made bool) []byte {
	t.Helper()
	file, err := Parse(data)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, data)
	}
	return file.Remove(isOurs, undo, made)
}

func FuzzRemoveUndoesAdd(f *testing.F) {
	for _, seed := range []string{
		"", "\n", "// only a comment", "{}", "{ }\n", "{\n}", "{ // empty\n}", "{/* a */}", "{} // end", `{"a":1}`, `{"a":1 , }`, `{"a":1 /* b */ }`,
		"\uFEFF{\r\n\t\"a\": 1\r\n}\r\n", "{\n  \"a\": 1 // why\n}", "{\n  \"a\": 1,\n  // \"b\": 2,\n\n}\n",
		`{"hooks":{}}`, `{"hooks":{"Before":[],"Other":[]}}`, `{"hooks":{"Before":[{"hooks":[]}, 3]}}`, `{"hooks":1,"hooks":{}}`,
		"{\n  \"hooks\": {\n    \"After\": [\n      {\"hooks\": [{\"command\": \"x\"}]},\n    ],\n  },\n  \"z\": \"<é>\"\n}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		undo := Undo{}
		wired, err := add(t, []byte(text), undo)
		if err != nil || strings.Contains(text, ours) {
			t.Skip()
		}
		if n := strings.Count(string(wired), ours); n != 2 {
			t.Fatalf("%d hooks in %q", n, wired)
		}
		if got := remove(t, wired, undo, false); string(got) != text {
			t.Errorf("%q became %q by way of %q", text, got, wired)
		}
	})
}

func TestLayoutFollowsTheFile(t *testing.T) {
	got, err := add(t, []byte("{\r\n\t\"a\": 1 // why\r\n}"), Undo{})
	want := "{\r\n\t\"a\": 1, // why\r\n\t\"hooks\": {\r\n\t\t\"Before\": [\r\n\t\t\t{\r\n"
	if err != nil || !strings.HasPrefix(string(got), want) || !strings.HasSuffix(string(got), "\t\t\t}\r\n\t\t]\r\n\t}\r\n}") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestLaterChangesSurviveRemove(t *testing.T) {
	undo := Undo{}
	wired, err := add(t, nil, undo)
	if err != nil {
		t.Fatal(err)
	}
	if got := remove(t, wired, undo, true); got != nil {
		t.Errorf("a file that Add made is left as %q", got)
	}
	for changed, want := range map[string]string{
		`{"hooks":{"Before":[{"hooks":[{"command":"OURS"}]}]},"model":"m"}`:         `{"model":"m"}`,
		`{"hooks":{"Before":[{"hooks":[{"command":"OURS"},{"command":"mine"}]}]}}`:  `{"hooks":{"Before":[{"hooks":[{"command":"mine"}]}]}}`,
		"{\"hooks\":{\"Before\":[ // keep\n{\"hooks\":[{\"command\":\"OURS\"}]}]}}": "{\"hooks\":{\"Before\":[ // keep\n]}}",
	} {
		if got := remove(t, []byte(strings.ReplaceAll(changed, "OURS", ours)), undo, true); string(got) != want {
			t.Errorf("%s became %s, want %s", changed, got, want)
		}
	}
}

func TestWrongShapes(t *testing.T) {
	for text, want := range map[string]string{
		`[]`: "not a JSON object", `{"a":`: "line 2", `{"hooks":[]}`: `"hooks" is not an object`, `{"hooks":{"After":{}}}`: `"hooks/After" is not a list`,
	} {
		if _, err := add(t, []byte(text), Undo{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
