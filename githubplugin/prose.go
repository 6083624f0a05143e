package githubplugin

import (
	"strings"
)

// prose returns Markdown with its front matter, code and HTML comments blanked out with NUL bytes. Offsets stay the same.
func prose(text string) string {
	m := masker{text: text, out: []byte(text), unclosed: map[string]int{}}
	m.hide(frontMatter(text))
	for m.at < len(text) {
		lineStart := m.at == 0 || text[m.at-1] == '\n'
		if !lineStart || !m.block() {
			m.inline()
		}
	}
	return string(m.out)
}

type masker struct {
	text string
	out  []byte
	at   int

	paragraphEnd int
	unclosed     map[string]int // a closing mark is known not to occur before this offset, which keeps the scan linear
}

// hide blanks the text up to end and moves there.
func (m *masker) hide(end int) {
	clear(m.out[m.at:end])
	m.at = end
}

// frontMatter returns the length of the YAML block that opens text, or 0.
func frontMatter(text string) int {
	end := 0
	for line := range strings.Lines(text) {
		first := end == 0
		end += len(line)
		switch mark := strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), " \t\r\n"); {
		case first && mark != "---":
			return 0
		case !first && (mark == "---" || mark == "..."):
			return end
		}
	}
	return 0
}

// block hides a fence or a comment that opens the current line. One that is never closed runs to the end.
func (m *masker) block() bool {
	first, _, _ := strings.Cut(m.text[m.at:], "\n")
	if strings.HasPrefix(strings.TrimLeft(first, " "), "<!--") && !strings.Contains(m.text[m.at:], "-->") {
		m.hide(len(m.text))
		return true
	}
	fence := openingFence(first)
	if fence == "" {
		return false
	}
	end := m.at + len(first)
	for line := range strings.Lines(m.text[end:]) {
		end += len(line)
		if mark := strings.Trim(line, "> \t\r\n"); strings.HasPrefix(mark, fence) && strings.Trim(mark, fence[:1]) == "" {
			break
		}
	}
	m.hide(end)
	return true
}

// openingFence returns the run of backticks or tildes that starts a code block, also in a quote or a list, or "".
func openingFence(line string) string {
	line = strings.TrimLeft(line, "> \t-*+.0123456789")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// inline moves past one character, or hides the span that starts with it.
func (m *masker) inline() {
	switch rest := m.text[m.at:]; {
	case len(rest) > 1 && rest[0] == '\\' && strings.IndexByte("\\`<", rest[1]) >= 0:
		m.at += 2
	case rest[0] == '`':
		ticks := rest[:backticks(rest)]
		m.span(len(ticks), ticks, m.endOfParagraph())
	case strings.HasPrefix(rest, "<!--"):
		m.span(len("<!"), "-->", len(m.text))
	case opensTag(rest, "<code"):
		m.span(len("<code>"), "</code>", len(m.text))
	case opensTag(rest, "<pre"):
		m.span(len("<pre>"), "</pre>", len(m.text))
	default:
		m.at++
	}
}

// opensTag reports whether text starts with an HTML tag, with or without attributes.
func opensTag(text, tag string) bool {
	rest, ok := strings.CutPrefix(text, tag)
	return ok && (strings.HasPrefix(rest, ">") || strings.HasPrefix(rest, " "))
}

// span hides from an opening mark to its closing one. Without one before limit, the opening mark is plain text.
func (m *masker) span(opening int, closing string, limit int) {
	for at := max(m.at+opening, m.unclosed[closing]); at < limit; {
		i := strings.Index(m.text[at:limit], closing)
		if i < 0 {
			break
		}
		length := max(len(closing), backticks(m.text[at+i:]))
		at += i + length
		if length == len(closing) {
			m.hide(at)
			return
		}
	}
	m.unclosed[closing] = limit
	m.at += opening
}

func backticks(text string) int { return len(text) - len(strings.TrimLeft(text, "`")) }

// endOfParagraph returns how far a code span may reach: to a blank line, or one that starts another block.
func (m *masker) endOfParagraph() int {
	if m.paragraphEnd > m.at {
		return m.paragraphEnd
	}
	m.paragraphEnd = m.at
	for line := range strings.Lines(m.text[m.at:]) {
		first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if m.paragraphEnd > m.at && (strings.Trim(first, "#") == "" || first == "-" || first == "*" || openingFence(line) != "") {
			break
		}
		m.paragraphEnd += len(line)
	}
	return m.paragraphEnd
}
