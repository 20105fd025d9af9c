package pluginhost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"go.uber.org/zap"
	"google.golang.org/grpc"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

// never keeps go-plugin's own clock, which counts a suspension, out of the way of the watch.
const never = 100 * 365 * 24 * time.Hour

// process is a plugin or a compute adapter that has been started.
type process struct {
	// title names it in messages.
	title    string
	child    *child
	watch    *watch
	client   *plugin.Client
	manifest ports.Manifest
	graphs   sync.Map
	// memory carries the arrays of a compute session, whichever side has the device.
	memory   *wire.SharedMemory
	protocol *plugin.GRPCClient
	// A plugin of one of these kinds has one client, so that its users take turns in its memory.
	decoder  wire.Decoder
	observer wire.Observer
	loan     loan
	// awaitSession returns when the host's device is rid of what the plugin made on it.
	awaitSession func()
	// lingered is set if it had to be killed as it was closed.
	lingered bool
}

// launch starts a child, connects to it, and has greet make the first call.
func launch(ctx context.Context, title string, child *child, limit time.Duration, greet func(context.Context, *process) error) (*process, error) {
	memory, err := wire.NewSharedMemory()
	if err != nil {
		return nil, err
	}
	p := &process{title: title, child: child, watch: &watch{child: child, limit: limit}, memory: memory, awaitSession: func() {}}
	if child.kind == ports.KindDecoder {
		if p.decoder.Memory, err = wire.NewSharedMemory(); err != nil {
			memory.Close()
			return nil, err
		}
	}
	child.cmd.ExtraFiles = append(memory.ChildFiles(), p.decoder.Memory.ChildFiles()...)
	if err := p.connect(ctx, greet); err != nil {
		if p.protocol != nil && (!errors.Is(err, wire.ErrBroken) || !child.await()) {
			// It lives, so its answer is at fault.
			p.child.condemn(err)
		}
		p.close()
		return nil, p.explainStart(cmp.Or(ctx.Err(), err), ctx.Err() != nil)
	}
	go func() {
		if <-p.child.exited; !p.child.stopping.Load() && p.child.verdict.Load() == nil {
			child.log.logger.Warn("the plugin's process ended early", zap.Stringer("status", p.child.cmd.ProcessState))
		}
	}()
	return p, nil
}

// explainStart gives the reason that a process, which has been closed, did not start.
func (p *process) explainStart(err error, cancelled bool) error {
	state, isScript := p.child.cmd.ProcessState, p.child.Name() != p.child.cmd.Args[0]
	mendable := errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOEXEC)
	switch verdict := p.child.verdict.Load(); {
	case cancelled:
	case verdict != nil:
		err = *verdict
	case state != nil && state.Exited():
		// A Go program that panics has this status too.
		err, mendable = fmt.Errorf("it ended (%v)", state), isScript && state.ExitCode() == 2
	case state != nil && p.protocol == nil:
		err = fmt.Errorf("it gave no handshake (%v)", state)
	}
	if err = fmt.Errorf("%s (%s) did not start: %w%s", p.title, p.child.Name(), err, p.child.log.end()); mendable {
		return ports.BadInput("%w", err)
	}
	return err
}

func (p *process) connect(ctx context.Context, greet func(context.Context, *process) error) error {
	// go-plugin makes the socket's folder, for this user alone. A connection outlasts its socket's
	// name, so the folder goes once greet has made its connections, and no kill can leave it behind.
	defer func() { _ = os.RemoveAll(p.child.sockets) }()
	options := append(wire.DialOptions(), grpc.WithIdleTimeout(0))
	// A device is Percept's own, and may rightly wait for hours on a GPU.
	if p.child.kind != wire.DeviceKind {
		options = append(options, p.watch.dialOptions()...)
	}
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          wire.HostSet(),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		GRPCDialOptions:  options,
		StartTimeout:     never,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketParent()},
		// On Windows the socket is a loopback port, which only a certificate keeps private.
		AutoMTLS:   runtime.GOOS == "windows",
		Logger:     hclog.NewNullLogger(),
		SyncStdout: p.child.log,
		SyncStderr: p.child.log,
		RunnerFunc: func(_ hclog.Logger, spec *exec.Cmd, folder string) (runner.Runner, error) {
			p.child.sockets, p.child.cmd.Env = folder, spec.Env
			return watched{p.child, p.watch}, nil
		},
	})
	defer p.watch.waiting()()
	defer context.AfterFunc(ctx, p.child.kill)()
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	p.protocol = protocol.(*plugin.GRPCClient)
	p.decoder.Conn, p.decoder.Explain = p.protocol.Conn, p.explain
	p.observer.Conn, p.observer.Memory, p.observer.Explain = p.protocol.Conn, p.memory, p.explain
	return greet(ctx, p)
}

// socketParent avoids a temporary folder whose name leaves too little of a socket's 104 bytes.
func socketParent() string {
	if runtime.GOOS != "windows" && len(os.TempDir()) > 60 {
		return "/tmp"
	}
	folder, _ := filepath.Abs(os.TempDir())
	return folder
}

// watched starts the watch with the process.
type watched struct {
	*child
	watch *watch
}

func (w watched) Start(ctx context.Context) error {
	err := w.child.Start(ctx)
	if err == nil {
		go w.watch.run()
	}
	return err
}

func (p *process) close() {
	if p.child.stop() {
		p.lingered = true
		p.child.log.logger.Warn(p.lingering().Error())
	}
	p.client.Kill()
	p.awaitSession()
	p.memory.Close()
	p.decoder.Close()
}

func (p *process) lingering() error {
	return fmt.Errorf("%s was killed, since it had not ended %v after its standard input closed%s", p.title, grace, p.child.log.end())
}

// explain names the process in the error of a call.
func (p *process) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case ports.IsBadInput(err), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s: %w", p.title, err)
	case errors.Is(err, wire.ErrBroken), p.child.verdict.Load() != nil:
		// The connection breaks a moment before the exit status and the last of the log arrive.
		p.child.await()
	default:
		p.child.log.settle()
	}
	return cmp.Or(p.death(), fmt.Errorf("%s: %w%s", p.title, err, p.child.log.end()))
}

// death is nil while the process runs.
func (p *process) death() error {
	select {
	case <-p.child.exited:
		if verdict := p.child.verdict.Load(); verdict != nil {
			return fmt.Errorf("%s was stopped: %w%s", p.title, *verdict, p.child.log.end())
		}
		return fmt.Errorf("%s has ended (%v)%s", p.title, p.child.cmd.ProcessState, p.child.log.end())
	default:
		return nil
	}
}
