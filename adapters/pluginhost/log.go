package pluginhost

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/ports/wire"
)

const (
	keptLines   = 20
	longestLine = 1000
	// In a minute so many lines are shown, and so many bytes are a flood.
	shownLines = 1000
	floodBytes = 64 << 20
)

// pluginLog passes what a plugin prints to the logger, a line at a time, and keeps the last lines.
type pluginLog struct {
	logger *zap.Logger
	// flooded is told of a flood.
	flooded func(error)

	lock    sync.Mutex
	lines   []string
	partial []byte
	total   int64
	minute  logMinute
}

type logMinute struct {
	start        time.Time
	lines, bytes int
}

func (l *pluginLog) Write(text []byte) (int, error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if time.Since(l.minute.start) > time.Minute {
		l.minute = logMinute{start: time.Now()}
	}
	l.total += int64(len(text))
	if l.minute.bytes += len(text); l.minute.bytes > floodBytes {
		l.flooded(fmt.Errorf("it printed over %d MiB in a minute", floodBytes>>20))
	}
	for _, b := range text {
		switch {
		case b == '\n':
			l.finishLine()
		case len(l.partial) < longestLine:
			l.partial = append(l.partial, b)
		}
	}
	return len(text), nil
}

func (l *pluginLog) finishLine() {
	line := strings.TrimRight(wire.Plain(string(l.partial), longestLine), " ")
	if l.partial = l.partial[:0]; line == "" {
		return
	}
	l.lines = append(l.lines[max(0, len(l.lines)+1-keptLines):], line)
	if l.minute.lines++; l.minute.lines <= shownLines {
		l.logger.Info(line)
	} else if l.minute.lines == shownLines+1 {
		l.logger.Warn(fmt.Sprintf("the plugin prints over %d lines a minute, and the rest are not shown", shownLines))
	}
}

// written counts all the bytes so far.
func (l *pluginLog) written() int64 {
	l.lock.Lock()
	defer l.lock.Unlock()
	return l.total
}

// settle gives what was printed just before a reply, and comes by another way, a moment to arrive.
func (l *pluginLog) settle() {
	for range 10 {
		before := l.written()
		if time.Sleep(30 * time.Millisecond); l.written() == before {
			return
		}
	}
}

// end is the end of the log, worded to follow an error's message. It is empty if the log is.
func (l *pluginLog) end() string {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.finishLine(); len(l.lines) == 0 {
		return ""
	}
	return "\nits log ends:\n  " + strings.Join(l.lines, "\n  ")
}
