package pluginhost

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/percept-vision/percept/ports"
)

const (
	// usualTimeout is how long a plugin may neither answer nor work.
	usualTimeout = 5 * time.Minute
	// A timeout is counted in ticks, and not on a clock, so a suspension of any length adds one at most.
	ticksPerTimeout = 20
	warningTick     = 4
	timeoutRemedy   = "If it is only slow, give it more time with --plugin-timeout"
)

// TimeoutVariable names the environment variable that stands in for the flag --plugin-timeout.
const TimeoutVariable = "PERCEPT_PLUGIN_TIMEOUT"

// ParseTimeout reads a Host's Timeout, which is 0 for empty text.
func ParseTimeout(text string) (time.Duration, error) {
	limit, err := time.ParseDuration(text)
	if text != "" && (err != nil || limit <= 0) {
		return 0, ports.BadInput("--plugin-timeout or %s must be a time above 0 with its unit, such as 90s or 2h, not %q", TimeoutVariable, text)
	}
	return limit, nil
}

// watch ends a plugin that keeps the host waiting. With no limit from the user, one that is at
// work is only reported, since no one can tell a long computation from an endless one.
type watch struct {
	child *child
	// limit is the longest wait for an answer, unless it is 0.
	limit time.Duration

	lock sync.Mutex
	// waits counts the host's calls that are under way, and brief those of them that need no work.
	waits, brief int
	// services counts the plugin's calls that the host's device is carrying out.
	services int
	// silence counts ticks since the plugin was last heard, and idleness those since it last worked.
	silence, idleness int
	effort            effort
	printed           int64
}

func (w *watch) period() time.Duration {
	if w.limit == 0 {
		return usualTimeout / ticksPerTimeout
	}
	return max(w.limit/ticksPerTimeout, time.Millisecond)
}

func (w *watch) run() {
	for {
		select {
		case <-w.child.exited:
			return
		case <-time.After(w.period()):
			w.tick()
		}
	}
}

func (w *watch) tick() {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.waits == 0 || w.services > 0 {
		return
	}
	// The first tick comes at any time after the plugin was heard, so it only begins the count.
	if w.silence++; w.worked() || w.silence == 1 {
		w.idleness = 0
	} else {
		w.idleness++
	}
	ticks := w.silence - 1
	waited := time.Duration(ticks) * w.period()
	switch timeouts := ticks / ticksPerTimeout; {
	case timeouts > 0 && (w.limit > 0 || w.brief > 0):
		w.child.condemn(fmt.Errorf("it gave no answer in %v. %s", waited, timeoutRemedy))
	case w.idleness == ticksPerTimeout:
		w.child.condemn(fmt.Errorf("it has neither answered nor worked for %v. %s", usualTimeout, timeoutRemedy))
	case w.limit == 0 && w.idleness == warningTick:
		w.child.log.logger.Warn(fmt.Sprintf("the plugin neither answers nor works, and will be ended in %v", (ticksPerTimeout-warningTick)*w.period()))
	case timeouts > 0 && ticks%ticksPerTimeout == 0 && timeouts&(timeouts-1) == 0:
		w.child.log.logger.Warn(fmt.Sprintf("the plugin has given no answer in %v, but may be at work. If it is stuck, press Ctrl-C; --plugin-timeout sets a limit", waited))
	}
}

// worked reports whether the plugin has computed, moved data or printed since it was last asked.
func (w *watch) worked() bool {
	earlier, printed := w.effort, w.printed
	w.effort, w.printed = w.child.group.effort(), w.child.log.written()
	return w.printed > printed || !w.effort.idleSince(earlier, w.period())
}

// during raises some counts until the function that it returns is called, when the plugin has been heard.
func (w *watch) during(counts ...*int) (end func()) {
	add := func(change int) {
		w.lock.Lock()
		defer w.lock.Unlock()
		for _, count := range counts {
			*count += change
		}
		if change < 0 {
			w.silence = 0
		}
	}
	add(1)
	return func() { add(-1) }
}

func (w *watch) waiting() (end func()) { return w.during(&w.waits) }

func (w *watch) serving() (end func()) { return w.during(&w.services) }

func (w *watch) isServing() bool {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.services > 0
}

// dialOptions watch every call of the protocol. The streams of go-plugin are silent by design.
func (w *watch) dialOptions() []grpc.DialOption {
	call := func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		if strings.Contains(method, ".Plugin/") || strings.HasSuffix(method, "/Build") {
			defer w.during(&w.brief)()
		}
		defer w.waiting()()
		return invoke(ctx, method, request, reply, conn, options...)
	}
	open := func(ctx context.Context, about *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
		stream, err := open(ctx, about, conn, method, options...)
		if err != nil || !strings.HasPrefix(method, "/percept.") {
			return stream, err
		}
		return watchedStream{stream, w}, nil
	}
	return []grpc.DialOption{grpc.WithChainUnaryInterceptor(call), grpc.WithChainStreamInterceptor(open)}
}

type watchedStream struct {
	grpc.ClientStream
	watch *watch
}

func (s watchedStream) SendMsg(message any) error {
	defer s.watch.waiting()()
	return s.ClientStream.SendMsg(message)
}

func (s watchedStream) RecvMsg(message any) error {
	defer s.watch.waiting()()
	return s.ClientStream.RecvMsg(message)
}
