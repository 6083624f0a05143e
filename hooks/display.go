package hooks

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/term"

	"github.com/steer/steer/engine"
)

const (
	frame = 100 * time.Millisecond
	slow  = 3 * frame // a job that ends sooner gets no live line
)

// display prints a line for each job as it ends. On a terminal, the slow ones that are still running are shown below.
type display struct {
	out                    io.Writer
	good, bad, warn, faint lipgloss.Style
	width                  int // of the longest name

	mu          sync.Mutex
	terminal    *os.File
	interrupted func() error
	timer       *time.Timer
	running     []*progress
	drawn       int // live lines on the screen
}

func newDisplay(ctx context.Context, out io.Writer, jobs []*job) *display {
	plain := lipgloss.NewRenderer(out).NewStyle()
	d := &display{
		out: out, interrupted: ctx.Err, faint: plain.Faint(true), good: plain.Foreground(lipgloss.Color("2")),
		bad: plain.Foreground(lipgloss.Color("1")).Bold(true), warn: plain.Foreground(lipgloss.Color("3")),
	}
	for _, j := range jobs {
		d.width = max(d.width, lipgloss.Width(engine.Printable(j.name)))
	}
	if file, ok := out.(*os.File); ok && term.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb" {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.terminal, d.timer = file, time.AfterFunc(slow, d.tick)
	}
	return d
}

func (d *display) start(p *progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if p.started.IsZero() {
		p.started, d.running = time.Now(), append(d.running, p)
	}
}

// finish completes a job's Result and prints it.
func (d *display) finish(p *progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.running = slices.DeleteFunc(d.running, func(other *progress) bool { return other == p })
	if p.Status == Skipped {
		d.print(d.faint.Render("- "+d.name(p)+"  skipped: "+engine.Printable(p.Reason)) + "\n")
		return
	}
	took := time.Since(p.started)
	p.Seconds, p.Output = took.Round(time.Millisecond).Seconds(), p.output.String()

	mark, details := d.good.Render("✓"), []string{d.faint.Render(duration(took))}
	if p.Status == Failed {
		mark, details = d.bad.Render("✗"), append(details, d.bad.Render("failed:")+" "+engine.Printable(p.Reason))
	}
	if p.Fixed != nil {
		details = append(details, "fixed "+engine.Printable(list(p.Fixed)))
	}
	if p.Isolated {
		details = append(details, d.faint.Render("(on a private copy)"))
	}
	text := mark + " " + d.name(p) + "  " + strings.Join(details, "  ") + "\n"
	if p.Output != "" && (p.Status == Failed || p.verbose) {
		text += strings.TrimSuffix(p.Output, "\n") + "\n"
	}
	for _, note := range p.Notes {
		text += "  " + d.warn.Render("note:") + " " + engine.Printable(note) + "\n"
	}
	d.print(text)
}

// summary says why the hook fails, if it does.
func (d *display) summary(report *Report) {
	var failed []string
	for _, result := range report.Jobs {
		if result.Status == Failed {
			failed = append(failed, engine.Printable(result.Name))
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.interrupted() != nil {
		d.print(fmt.Sprintf("%s %s was interrupted.\n", d.bad.Render("steer:"), report.Hook))
		return
	}
	if report.Reason != "" {
		d.print(fmt.Sprintf("%s %s failed: %s\n", d.bad.Render("steer:"), report.Hook, engine.Printable(report.Reason)))
	}
	if failed != nil {
		d.print(fmt.Sprintf("%s %s failed: %s\n", d.bad.Render("steer:"), report.Hook, strings.Join(failed, ", ")))
	}
}

func (d *display) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.terminal != nil {
		d.timer.Stop()
		d.terminal = nil
		d.print("")
	}
}

func (d *display) tick() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.terminal != nil {
		d.print("")
		d.timer.Reset(frame)
	}
}

// print writes text in place of the live lines, and draws those again below it.
func (d *display) print(text string) {
	// Git does not wait for its hook after Ctrl-C, so the shell's prompt is on the screen by now.
	if d.timer != nil && d.interrupted() != nil {
		return
	}
	if d.drawn > 0 {
		text = fmt.Sprintf("\r\x1b[%dA\x1b[J", d.drawn) + text
	}
	d.drawn = 0
	if d.terminal != nil {
		// A line that wraps or scrolls away could not be erased.
		columns, rows, _ := term.GetSize(d.terminal.Fd())
		spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		for _, p := range d.running {
			if took := time.Since(p.started); took >= slow && !p.job.interactive && (rows == 0 || d.drawn < rows-1) {
				line := d.warn.Render(string(spinner[int(took/frame)%len(spinner)])) + " " + d.name(p) + "  " + d.faint.Render(duration(took))
				text += lipgloss.NewStyle().MaxWidth(columns-1).Render(line) + "\n"
				d.drawn++
			}
		}
	}
	if text != "" {
		fmt.Fprint(d.out, text)
	}
}

func (d *display) name(p *progress) string {
	name := engine.Printable(p.job.name)
	return name + strings.Repeat(" ", d.width-lipgloss.Width(name))
}

func duration(took time.Duration) string {
	if took < time.Second {
		return fmt.Sprintf("%3dms", took.Milliseconds())
	}
	return fmt.Sprintf("%4.1fs", took.Seconds())
}
