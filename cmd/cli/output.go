package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/steer/steer/engine"
)

// styles colour short pieces of text, on a terminal and without NO_COLOR only.
type styles struct {
	good, bad, warn, strong, faint func(...string) string
}

func styled(w io.Writer) styles {
	plain := lipgloss.NewRenderer(w).NewStyle()
	return styles{
		good:   plain.Foreground(lipgloss.Color("2")).Render,
		bad:    plain.Foreground(lipgloss.Color("1")).Bold(true).Render,
		warn:   plain.Foreground(lipgloss.Color("3")).Render,
		strong: plain.Bold(true).Render,
		faint:  plain.Faint(true).Render,
	}
}

func (a *app) printf(format string, args ...any) {
	if _, err := fmt.Fprintf(a.stdout, format, args...); err != nil {
		a.lostOutput = err
	}
}

func (a *app) warn(message string) {
	fmt.Fprintln(a.stderr, styled(a.stderr).warn("steer: warning:"), engine.Printable(message))
}

func printJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// table prints rows in aligned columns. Cells may be styled.
func (a *app) table(indent string, rows [][]string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], lipgloss.Width(cell))
		}
	}
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			line += cell + strings.Repeat(" ", widths[i]-lipgloss.Width(cell)+2)
		}
		a.printf("%s\n", strings.TrimRight(line, " "))
	}
}

// oneLine makes a user's text safe to show in a row.
func oneLine(text string) string { return strings.Join(strings.Fields(engine.Printable(text)), " ") }

// short writes a path under the home directory with a tilde.
func short(path string) string {
	if rest, ok := strings.CutPrefix(path, os.Getenv("HOME")+"/"); ok && len(os.Getenv("HOME")) > 1 {
		path = "~/" + rest
	}
	return engine.Printable(path)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
