package pluginhost

import (
	"strings"
	"sync"
	"unicode"

	"go.uber.org/zap"
)

const (
	keptLines   = 20
	longestLine = 1000
)

// pluginLog passes what a plugin prints to the logger, a line at a time, and keeps the last lines.
type pluginLog struct {
	logger *zap.Logger

	lock    sync.Mutex
	lines   []string
	partial []byte
}

func (l *pluginLog) Write(text []byte) (int, error) {
	l.lock.Lock()
	defer l.lock.Unlock()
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
	// Control characters would act on the user's terminal.
	line := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, string(l.partial))
	l.partial = l.partial[:0]
	if line = strings.TrimRight(line, " "); line != "" {
		l.logger.Info(line)
		l.lines = append(l.lines[max(0, len(l.lines)+1-keptLines):], line)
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
