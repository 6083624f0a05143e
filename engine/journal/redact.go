package journal

import (
	"regexp"
	"strings"
	"sync"
)

// maxText is the most that a record keeps of a command or a reason, in bytes.
const maxText = 2000

// secrets match a secret after group 1, which is kept.
var secrets = sync.OnceValue(func() []*regexp.Regexp {
	const name, value = `(?:token|secret|passw(?:or)?d|passphrase|api[_-]?key|access[_-]?key|private[_-]?key|credentials?)`, `(?:"[^"]*"|'[^']*'|[^\s"'&;]+)`
	return []*regexp.Regexp{
		regexp.MustCompile(`(://[^/\s:@]*:)[^/\s]+(@)`),
		regexp.MustCompile(`(https?://)[^/\s:@]{16,}(@)`),
		regexp.MustCompile(`(?i)(authorization:\s*(?:bearer|basic|token)?\s*|\bbearer\s+)[^\s"']+`),
		regexp.MustCompile(`(?i)(` + name + `\w*=|--[\w-]*` + name + `\s+|[\w]-` + name + `:\s*|"[\w-]*` + name + `"\s*:\s*)` + value),
		regexp.MustCompile(`(\s(?:-u|--user)[ =]["']?[^\s:]+:)[^\s"']+`),
		regexp.MustCompile(`()\b(?:gh[pousr]_\w{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}|npm_\w{30,}|hf_\w{20,}|pypi-[\w-]{30,}|ya29\.[\w-]{20,}|sk[-_][\w-]{20,}|xox[a-z]-[\w-]{10,}|` +
			`A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
	}
})

// Redact returns text without the tokens and passwords it can recognise, cut to a length fit for a log.
func Redact(text string) string {
	if text == "" {
		return ""
	}
	text = text[:min(len(text), 2*maxText)]
	for _, secret := range secrets() {
		text = secret.ReplaceAllString(text, "${1}[redacted]${2}")
	}
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	return text
}
