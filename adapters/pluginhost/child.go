package pluginhost

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

const (
	// grace is how long a process has to end by itself.
	grace = 5 * time.Second
	// drain is how long its output is read after that, which its own children may hold open.
	drain = 500 * time.Millisecond
	// longestHandshake has room for a certificate.
	longestHandshake = 8 << 10
)

// child is go-plugin's runner.Runner. Unlike the usual one, it holds the process's standard input
// open. The system closes that pipe however the host ends, which tells the plugin to exit.
type child struct {
	kind ports.Kind
	cmd  *exec.Cmd
	// sockets is the private folder in which the plugin must listen.
	sockets   string
	group     group
	log       *pluginLog
	kill      func()
	lifeline  io.Closer
	handshake io.ReadCloser
	// exited is closed when the process and its group have ended, and the log has all that they printed.
	exited   chan struct{}
	stopping atomic.Bool
	// verdict is why the host killed the process.
	verdict atomic.Pointer[error]
}

func newChild(words []string, id identity, logger *zap.Logger) *child {
	ctx, kill := context.WithCancel(context.Background())
	c := &child{kind: id.kind, cmd: exec.CommandContext(ctx, words[0], append(words[1:], wire.ServeFlag+id.String())...), kill: kill, exited: make(chan struct{})}
	c.log = &pluginLog{logger: logger, flooded: c.condemn}
	c.cmd.Stderr, c.cmd.WaitDelay = c.log, drain
	return c
}

func (c *child) Start(context.Context) (err error) {
	if c.lifeline, err = c.cmd.StdinPipe(); err != nil {
		return err
	}
	// Wait would close a StdoutPipe at once, and lose the reason that a child prints as it exits.
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer writer.Close()
	c.cmd.Stdout = writer
	if err = c.group.start(c.cmd, c.sockets); err != nil {
		return errors.Join(err, reader.Close())
	}
	handshake, relay := io.Pipe()
	c.handshake = handshake
	read := make(chan struct{})
	go func() {
		defer close(read)
		c.readOutput(reader, relay)
	}()
	go func() {
		_ = c.cmd.Wait()
		c.group.end()
		defer time.AfterFunc(drain, func() { _ = reader.Close() }).Stop()
		<-read
		_ = reader.Close()
		close(c.exited)
	}()
	return nil
}

// readOutput relays a sound handshake to go-plugin, and logs all else.
func (c *child) readOutput(output io.Reader, relay io.WriteCloser) {
	lines := bufio.NewReaderSize(output, longestHandshake)
	first, _ := lines.ReadSlice('\n')
	err := checkHandshake(string(first), c.sockets)
	switch {
	case len(first) == 0:
		// Most likely it is exiting, and go-plugin would kill it before its status is known.
		time.AfterFunc(grace, func() { _ = relay.Close() })
		go func() { <-c.exited; _ = relay.Close() }()
		return
	case err == nil:
		_, _ = relay.Write(first)
	default:
		if errors.Is(err, errNoise) {
			_, _ = c.log.Write(first)
		}
		c.condemn(err)
	}
	_ = relay.Close()
	_, _ = lines.WriteTo(c.log)
}

// condemn kills the process, and keeps the first reason.
func (c *child) condemn(reason error) {
	c.verdict.CompareAndSwap(nil, &reason)
	c.kill()
}

// stop lets the process end by itself, and kills it if it does not.
func (c *child) stop() (lingered bool) {
	defer c.kill()
	if c.stopping.Store(true); c.cmd.Process != nil {
		_ = c.lifeline.Close()
		lingered = !c.await()
		c.kill()
		<-c.exited
	}
	return lingered
}

func (c *child) await() (exited bool) {
	select {
	case <-c.exited:
		return true
	case <-time.After(grace):
		return false
	}
}

func (c *child) Wait(context.Context) error {
	<-c.exited
	return nil
}

func (c *child) Kill(context.Context) error {
	c.kill()
	return nil
}

func (c *child) ID() string {
	if c.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(c.cmd.Process.Pid)
}

// Name is the plugin's file, which may follow an interpreter's.
func (c *child) Name() string { return c.cmd.Args[len(c.cmd.Args)-2] }

func (c *child) Stdout() io.ReadCloser { return c.handshake }

// Stderr is empty because the log has it all.
func (*child) Stderr() io.ReadCloser { return io.NopCloser(strings.NewReader("")) }

func (*child) Diagnose(context.Context) string { return "" }

func (*child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (c *child) HostToPlugin(network, address string) (string, string, error) {
	return c.PluginToHost(network, address)
}
