package pluginhost

import (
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

// grace is how long a process has to end by itself.
const grace = 2 * time.Second

// child is go-plugin's runner.Runner. Unlike the usual one, it holds the process's standard input
// open. The system closes that pipe however the host ends, which tells the plugin to exit.
type child struct {
	kind     ports.Kind
	cmd      *exec.Cmd
	log      *pluginLog
	kill     func()
	lifeline io.Closer
	stdout   io.ReadCloser
	exited   chan struct{}
	stopping atomic.Bool
}

func newChild(words []string, id identity, logger *zap.Logger) *child {
	ctx, kill := context.WithCancel(context.Background())
	c := &child{kind: id.kind, cmd: exec.CommandContext(ctx, words[0], append(words[1:], wire.ServeFlag+id.String())...), log: &pluginLog{logger: logger}, kill: kill, exited: make(chan struct{})}
	// The plugin's own children may keep its standard error open.
	c.cmd.Stderr, c.cmd.WaitDelay = c.log, grace/4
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
	c.stdout, c.cmd.Stdout = reader, writer
	if err = c.cmd.Start(); err != nil {
		return errors.Join(err, reader.Close())
	}
	go func() {
		_ = c.cmd.Wait()
		close(c.exited)
		time.AfterFunc(c.cmd.WaitDelay, func() { _ = reader.Close() })
	}()
	return nil
}

// stop lets the process end by itself, and kills it if it does not.
func (c *child) stop() {
	defer c.kill()
	if c.stopping.Store(true); c.cmd.Process != nil {
		_ = c.lifeline.Close()
		c.await()
		c.kill()
		<-c.exited
	}
}

func (c *child) await() {
	select {
	case <-c.exited:
	case <-time.After(grace):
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

func (c *child) Name() string          { return c.cmd.Path }
func (c *child) Stdout() io.ReadCloser { return c.stdout }

// Stderr is empty because the log has it all.
func (*child) Stderr() io.ReadCloser { return io.NopCloser(strings.NewReader("")) }

func (*child) Diagnose(context.Context) string {
	return "A plugin calls sdk.Serve before it prints anything on standard output."
}

func (*child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (c *child) HostToPlugin(network, address string) (string, string, error) {
	return c.PluginToHost(network, address)
}
