package e2e

import (
	"math/rand/v2"
	"strings"
	"time"
)

// aim places some kills, each at a random time within a while after a file is written.
type aim struct {
	kills int
	// after is a pattern of paths from the desk. With none, the while begins with the process.
	after  string
	within time.Duration
}

// killAndResume kills a command outright as each aim says, and then lets it finish. After each kill it calls
// fell with the command's standard error. A command that finishes before its kill ends the series.
func (d desk) killAndResume(arguments string, seed uint64, aims []aim, fell func(said string)) (kills int) {
	d.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	for _, aim := range aims {
		for range aim.kills {
			l, ended := d.startUntil(arguments, aim.after)
			select {
			case <-ended:
			case <-time.After(time.Duration(random.Int64N(int64(aim.within) + 1))):
				_ = l.Process.Kill()
				<-ended
			}
			if l.ProcessState.Success() {
				return kills
			}
			if strings.Contains(l.stderr.String(), "percept: ") || strings.Contains(l.stderr.String(), "goroutine ") {
				d.Fatalf("after %d kills, %s failed:\n%s", kills, arguments, &l.stderr)
			}
			kills++
			fell(l.stderr.String())
		}
	}
	d.run(arguments)
	return kills
}

// startUntil returns once the command has written a file that matches a pattern, or has ended.
func (d desk) startUntil(arguments, pattern string) (*launch, <-chan struct{}) {
	before := d.writeTimes(pattern)
	l, ended := d.start(arguments), make(chan struct{})
	go func() {
		defer close(ended)
		_ = l.Wait()
	}()
	for pattern != "" {
		for path, written := range d.writeTimes(pattern) {
			if !written.Equal(before[path]) {
				return l, ended
			}
		}
		select {
		case <-ended:
			return l, ended
		case <-time.After(time.Millisecond):
		}
	}
	return l, ended
}
