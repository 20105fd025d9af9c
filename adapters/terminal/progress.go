package terminal

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/percept-vision/percept/ports"
)

// NewProgress draws bars on a terminal, and writes an occasional line to anything else.
func NewProgress(out *os.File) ports.Progress {
	if term.IsTerminal(int(out.Fd())) && os.Getenv("TERM") != "dumb" {
		return bars{out}
	}
	return lines{out, time.Now}
}

type bars struct{ out io.Writer }

func (b bars) Start(title string, total int) ports.Task {
	title = inert(title)
	return bar{title, progressbar.NewOptions(total,
		progressbar.OptionSetWriter(b.out), progressbar.OptionSetDescription(title), progressbar.OptionSetWidth(15),
		progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionSetRenderBlankState(true),
	)}
}

type bar struct {
	title string
	drawn *progressbar.ProgressBar
}

func (b bar) Advance(pictures int) { _ = b.drawn.Add(pictures) }
func (b bar) Status(text string)   { b.drawn.Describe(b.title + " " + inert(text)) }
func (b bar) End()                 { _ = b.drawn.Clear() }

type lines struct {
	out io.Writer
	now func() time.Time
}

// counting is lines whose tasks count other things than pictures.
type counting struct {
	lines
	things string
}

// Counting implements ports.Counter.
func (l lines) Counting(things string) ports.Progress { return counting{l, things} }

// A line follows the last after a tenth of the time so far, within these bounds.
const shortestPause, longestPause = 10 * time.Second, 10 * time.Minute

func (l lines) Start(title string, total int) ports.Task {
	return l.Counting("pictures").Start(title, total)
}

func (c counting) Start(title string, total int) ports.Task {
	return &line{counting: c, title: inert(title), total: total, started: c.now(), due: shortestPause}
}

type line struct {
	counting
	title, status string
	done, total   int
	started       time.Time
	due           time.Duration
}

func (l *line) Status(text string) { l.status = ", " + inert(text) }

func (l *line) Advance(pictures int) {
	l.done += pictures
	if spent := l.now().Sub(l.started); spent >= l.due && l.done < l.total {
		l.due = spent + min(max(spent/10, shortestPause), longestPause)
		left := spent.Seconds() * float64(l.total-l.done) / float64(l.done)
		fmt.Fprintf(l.out, "%s: %d%%%s, about %s left\n", l.title, 100*l.done/l.total, l.status, duration(left))
	}
}

func (l *line) End() {
	fmt.Fprintf(l.out, "%s: %d %s in %s\n", l.title, l.done, l.things, duration(l.now().Sub(l.started).Seconds()))
}

// PrintStep says which run of a matrix the progress that follows belongs to.
func PrintStep(out io.Writer, what string, number, total int, run string) {
	fmt.Fprintf(out, "%s %d of %d: %s\n", what, number, total, inert(run))
}
