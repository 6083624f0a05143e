package config

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestEveryFormatReadsAlike(t *testing.T) {
	const yaml = "rules:\n  - name: é\n    when: {isClean: false}\n    tag: 1.10\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(yaml)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain.yaml":  yaml,
		"crlf.yml":    strings.ReplaceAll(yaml, "\n", "\r\n"),
		"bom.yaml":    "\ufeff" + yaml,
		"utf16.yaml":  utf16,
		"upper.YAML":  strings.NewReplacer("rules", "Rules", "name", "NAME", "false", "No").Replace(yaml),
		"anchor.yaml": "x: &x {name: é, tag: 1.10}\nrules:\n  - <<: *x\n    when: {isClean: false}\n",
		"tables.toml": "[[rules]]\nname = 'é'\ntag = 1.10\nwhen.isClean = false\n",
		"bom.json":    "\ufeff" + `{"rules": [{"name": "é", "tag": 1.10, "when": {"isClean": false}}]}`,
	} {
		f := Parse(name, []byte(text))
		rules := f.Get("rules").List()
		if len(rules) != 1 {
			t.Fatalf("%s: %d rules, problems: %v", name, len(rules), f.Problems())
		}
		clean := rules[0].Get("when").Get("isclean")
		if got := rules[0].Get("name").Str() + " " + rules[0].Get("tag").Str() + " " + clean.Name(); got != "é 1.10 isClean" || clean.Bool() {
			t.Errorf("%s: read %q and %v", name, got, clean.Bool())
		}
		if f.Lint(); f.Problems() != nil {
			t.Errorf("%s: %v", name, f.Problems())
		}
	}
}

func TestProblemsNameLineAndCause(t *testing.T) {
	const list = "rules:\n  - name: a\n    reason: r\n  - name: b\n    reason: r\n"
	for _, tc := range []struct{ name, text, want string }{
		{"c.yaml", list + "\tpattern: x\n", "c.yaml:6: not valid YAML: found a tab"},
		{"c.yaml", list + "   pattern: x\nplugins: []\n", "c.yaml:6: not valid YAML: did not find expected"},
		{"c.yaml", list + "    when: {subject: (?i)wip}\nplugins: []\n", "c.yaml:6: not valid YAML: did not find expected ',' or '}'; inside brackets, quote"},
		{"c.yaml", list + "    pattern: \"^a\\.b\"\n", "c.yaml:6: not valid YAML: found unknown escape character; put a pattern"},
		{"c.yaml", list + "    glob: *go\n\n", "c.yaml:6: not valid YAML: unknown anchor 'go' referenced; quote"},
		{"c.yaml", list + "    unless: caf\xe9 noir\n\n", "c.yaml:6: not valid YAML: invalid trailing UTF-8 octet; save the file as UTF-8"},
		{"c.yaml", list + "rules: []\n", "c.yaml:6: not valid YAML: mapping key \"rules\" already defined"},
		{"c.yaml", list + "Rules: []\n", "c.yaml:6: key \"Rules\" is already set on line 1"},
		{"c.yaml", list + "---\nplugins: []\n", "c.yaml:6: a second YAML document"},
		{"c.toml", "packs =\u00a0[]\n", "c.toml:1: not valid TOML: unexpected character U+00C2 'Â' at start of value; the line holds a non-breaking"},
		{"c.yaml", "- name: a\n", "c.yaml:1: not valid YAML: the file must be a mapping"},
		{"c.yaml", "a: &a [*a]\n", "c.yaml:1: not valid YAML: anchor 'a' value contains itself"},
		{"c.toml", "[[rules]]\nname = \"a\"\npattern = \"\\d\"\n", "c.toml:3: not valid TOML"},
		{"c.json", "{\n\"rules\": [],\n}\n", "c.json:3: not valid JSON"},
		{"c.json", "{\n\"rules\": [],\n\"rules\": []}\n", "c.json:3: key \"rules\" is already set on line 2"},
	} {
		f := Parse(tc.name, []byte(tc.text))
		if f.Lint(); !strings.HasPrefix(f.Problems().Error(), tc.want) {
			t.Errorf("%q:\ngot  %v\nwant %s", tc.text, f.Problems(), tc.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("rules:\n  - &a {name: a, when: {not: [1, 2.0]}}\n  - <<: *a\n")
	f.Add("[[rules]]\nname = 'a'\nwhen = {a.b = [1, {c = 2}]}\n[rules.x]\n")
	f.Add(`{"rules": [{"name": null, "": [[]]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, ext := range []string{".yaml", ".toml", ".json"} {
			file := Parse("c"+ext, []byte(text))
			file.Lint()
			var visit func(n *Node)
			visit = func(n *Node) {
				if line := n.Problem("").Line; n != file.Root && line < 1 {
					t.Fatalf("%s: node %q is on line %d", ext, n.Key, line)
				}
				for _, item := range n.Items {
					visit(item)
				}
			}
			visit(file.Root)
		}
	})
}

func TestUnknownSuggestsTheNearest(t *testing.T) {
	for typo, want := range map[string]string{"rnu": "run", "evn": "env", "GLBO": "glob", "rot": "root"} {
		f := Parse("c.yaml", []byte("key: value\n"))
		f.Get("key").Unknown("key", typo, []string{"env", "glob", "root", "run"})
		if got := f.Problems().Error(); !strings.Contains(got, `did you mean "`+want+`"`) {
			t.Errorf("%s: %s", typo, got)
		}
	}
}

// Spelling out the path of every key would take gigabytes for any of these.
func TestDeepAndWideFilesAreRefusedCheaply(t *testing.T) {
	var wide strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&wide, `"k%d": 1, `, i)
	}
	for name, text := range map[string]string{
		"dotted.toml": "a" + strings.Repeat(".a", 20_000) + "=1",
		"deep.yaml":   "a: " + strings.Repeat("{"+strings.Repeat("k", 90)+": ", 5000) + strings.Repeat("}", 5000),
		"wide.json":   `{"a": {"` + strings.Repeat("k", 100_000) + `": {` + wide.String() + `"z": 1}}}`,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		f := Parse(name, []byte(text))
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 100 || !strings.Contains(f.Problems().Error(), "over the config limit") {
			t.Errorf("%s: %d MB allocated, problems: %v", name, used, f.Problems())
		}
	}
}
