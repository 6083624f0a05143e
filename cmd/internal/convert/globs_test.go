package convert

import (
	"strings"
	"testing"
)

func TestMicromatch(t *testing.T) {
	for pattern, want := range map[string]string{
		"*.{js,ts}":        "*.{js,ts} but ",
		"*.(js|ts)":        "*.{js,ts} but ",
		"**/*.ts?(x)":      "**/*.ts{,x} but ",
		"!(*test).js":      "*.js but *test.js",
		"src/!(a|b).+(js)": "src/*.js but src/{a,b}.js",
		"!*.md":            " but *.md",
		"*(a|b).md":        "",
		"../*.js":          "",
	} {
		got := ""
		if glob, exclude, ok := micromatch(pattern); ok {
			got = strings.Join(glob, " ") + " but " + strings.Join(exclude, " ")
		}
		if got != want {
			t.Errorf("%s became %q, want %q", pattern, got, want)
		}
	}
}

func TestCrossSlashes(t *testing.T) {
	for glob, want := range map[string]string{
		"*": "**", "*.js": "**/*.js", "**.js": "**/*.js", "src/*.js": "src/**/*.js", "src/**/*.js": "src/**/*.js",
		"*/app.rb": "**/app.rb", "src/**/*": "src/**", "{*.js,*.ts}": "**/{*.js,*.ts}", "go.mod": "go.mod",
	} {
		if got := crossSlashes(glob); got != want {
			t.Errorf("%s became %s, want %s", glob, got, want)
		}
	}
}

func TestArguments(t *testing.T) {
	for run, want := range map[string]string{
		`lint {1} {0}`:              `lint "$1" "$@"`,
		`echo "it's {1}0" {2}`:      `echo "it's ${1}0" "$2"`,
		`sh -c 'cat {1}'`:           `sh -c 'cat '"$1"''`,
		`echo \" {1} "\" {0}"`:      `echo \" "$1" "\" ${*}"`,
		`echo 'a\' {1} ${1} "${2}"`: `echo 'a\' "$1" ${1} "${2}"`,
	} {
		if got := arguments(run); got != want {
			t.Errorf("%s became %s, want %s", run, got, want)
		}
	}
}
