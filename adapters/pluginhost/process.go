package pluginhost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"go.uber.org/zap"
	"google.golang.org/grpc"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

const startTimeout = time.Minute

// process is a plugin or a compute adapter that has been started.
type process struct {
	// title names it in messages.
	title    string
	child    *child
	client   *plugin.Client
	manifest ports.Manifest
	graphs   sync.Map
	// memory carries the arrays of a compute session, whichever side has the device.
	memory   *wire.SharedMemory
	protocol *plugin.GRPCClient
	// decoder is used if the plugin is one.
	decoder wire.Decoder
	loan    loan
	// awaitSession returns when the host's device is rid of what the plugin made on it.
	awaitSession func()
}

// launch starts a child, connects to it, and has greet make the first call.
func launch(ctx context.Context, title string, child *child, greet func(context.Context, *process) error) (*process, error) {
	memory, err := wire.NewSharedMemory()
	if err != nil {
		return nil, err
	}
	p := &process{title: title, child: child, memory: memory, awaitSession: func() {}}
	if child.kind == ports.KindDecoder {
		if p.decoder.Memory, err = wire.NewSharedMemory(); err != nil {
			memory.Close()
			return nil, err
		}
	}
	child.cmd.ExtraFiles = append(memory.ChildFiles(), p.decoder.Memory.ChildFiles()...)
	if err := p.connect(ctx, greet); err != nil {
		p.close()
		err = fmt.Errorf("%s (%s) did not start: %w%s", title, child.Name(), cmp.Or(ctx.Err(), err), child.log.end())
		if errors.Is(err, fs.ErrPermission) {
			return nil, ports.BadInput("%w", err)
		}
		return nil, err
	}
	go func() {
		if <-p.child.exited; !p.child.stopping.Load() {
			child.log.logger.Warn("the plugin's process ended early", zap.Stringer("status", p.child.cmd.ProcessState))
		}
	}()
	return p, nil
}

func (p *process) connect(ctx context.Context, greet func(context.Context, *process) error) error {
	// go-plugin makes the socket's folder, for this user alone. A connection outlasts its socket's
	// name, so the folder goes once greet has made its connections, and no kill can leave it behind.
	var sockets string
	defer func() { _ = os.RemoveAll(sockets) }()
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          wire.HostSet(),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		GRPCDialOptions:  append(wire.DialOptions(), grpc.WithIdleTimeout(0)),
		StartTimeout:     startTimeout,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketParent()},
		// On Windows the socket is a loopback port, which only a certificate keeps private.
		AutoMTLS:   runtime.GOOS == "windows",
		Logger:     hclog.NewNullLogger(),
		SyncStdout: p.child.log,
		SyncStderr: p.child.log,
		RunnerFunc: func(_ hclog.Logger, spec *exec.Cmd, folder string) (runner.Runner, error) {
			sockets, p.child.cmd.Env = folder, spec.Env
			return p.child, nil
		},
	})
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, p.child.kill)()
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	p.protocol = protocol.(*plugin.GRPCClient)
	p.decoder.Conn, p.decoder.Explain = p.protocol.Conn, p.explain
	return greet(ctx, p)
}

// socketParent avoids a temporary folder whose name leaves too little of a socket's 104 bytes.
func socketParent() string {
	if runtime.GOOS != "windows" && len(os.TempDir()) > 60 {
		return "/tmp"
	}
	return os.TempDir()
}

func (p *process) close() {
	p.child.stop()
	p.client.Kill()
	p.awaitSession()
	p.memory.Close()
	p.decoder.Close()
}

// explain names the process in the error of a call.
func (p *process) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case ports.IsBadInput(err), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s: %w", p.title, err)
	case errors.Is(err, wire.ErrBroken):
		// The connection breaks a moment before the exit status and the last of the log arrive.
		p.child.await()
	}
	return cmp.Or(p.death(), fmt.Errorf("%s: %w%s", p.title, err, p.child.log.end()))
}

// death is nil while the process runs.
func (p *process) death() error {
	select {
	case <-p.child.exited:
		return fmt.Errorf("%s has ended (%v)%s", p.title, p.child.cmd.ProcessState, p.child.log.end())
	default:
		return nil
	}
}
