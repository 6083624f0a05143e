package main_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
)

const schemaPath = "../../docs/steer.schema.json"

// Asked about a name that is near no valid one, steer lists them all. The schema must list the same.
func TestSchemaNamesWhatSteerAccepts(t *testing.T) {
	t.Parallel()
	type definition struct {
		Properties map[string]json.RawMessage
		Enum       []string
	}
	var schema struct {
		definition
		Defs map[string]definition `json:"$defs"`
	}
	data, err := os.ReadFile(schemaPath)
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	schema.Defs[""] = schema.definition
	for name, config := range map[string]string{
		"":          "%s: 1",
		"rule":      "rules: {%s: 1}",
		"observer":  "observers: {%s: 1}",
		"exemption": "exemptions: {%s: 1}",
		"when":      "rules: {when: {%s: 1}}",
		"action":    "rules: {on: %s}",
		"onUnknown": "rules: {when: {cwd: {pattern: x, onUnknown: %s}}}",
		"scope":     "rules: {records: e, when: {missing: {event: e, in: %s}}}",
		"place":     "rules: {when: {closesIssue: {in: %s}}}",
		"plugin":    "plugins: %s",
		"pack":      "packs: %s",
		"hooks":     "hooks: {%s: []}",
		"job":       "hooks: {pre-commit: [{%s: 1}]}",
		"manager":   "replaces: %s",
		"judge":     "# ~/.config/steer/config.yaml\njudge: {%s: 1}",
	} {
		out, _ := withConfig(t, fmt.Sprintf(config, strings.Repeat("q", 40)), "rules")
		_, list, _ := strings.Cut(out, `qq"; use one of `)
		list, _, _ = strings.Cut(list, "\n")
		listed := slices.AppendSeq(schema.Defs[name].Enum, maps.Keys(schema.Defs[name].Properties))
		if slices.Sort(listed); strings.Join(listed, ", ") != list {
			t.Errorf("%q: the schema has\n%s\nand steer takes\n%s", name, strings.Join(listed, ", "), list)
		}
	}
}

func TestSchemaAgreesOnWholeConfigs(t *testing.T) {
	t.Parallel()
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(document)
	}

	valid := configSamples(t)
	shipped, _ := filepath.Glob("../../*/rules/*.yaml")
	nested, _ := filepath.Glob("../../*/*/rules/*.yaml")
	for _, path := range append(shipped, nested...) {
		data, _ := os.ReadFile(path)
		valid[path] = string(data)
	}
	for name, text := range valid {
		if err := validate(text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}

	for _, text := range []string{
		"version: 2",
		"rules: [{name: r, pattern: x}]",
		"rules: [{name: r, reason: r}]",
		"rules: [{name: r, reason: r, on: git.push, when: {commitsAhead: {wrt: main}}}]",
		"rules: [{name: r, reason: r, on: git.push, when: {not: {isClean: sometimes}}}]",
		"exemptions: [{rule: no-main-commit}]",
		"hooks: {pre-commit: [{name: lint}]}",
	} {
		if _, refused := withConfig(t, text, "rules"); validate(text) == nil || refused == nil {
			t.Errorf("%s: the schema says %v, and steer %v", text, validate(text), refused)
		}
	}
}
