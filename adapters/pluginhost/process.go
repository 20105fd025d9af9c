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

// process is a plugin that has been started.
type process struct {
	id       identity
	child    *child
	client   *plugin.Client
	conn     *grpc.ClientConn
	manifest ports.Manifest
	graphs   sync.Map
}

func launch(ctx context.Context, id identity, path string, logger *zap.Logger) (*process, error) {
	p := &process{id: id, child: newChild(path, wire.ServeFlag+id.String(), logger)}
	if err := p.connect(ctx); err != nil {
		p.close()
		err = fmt.Errorf("plugin %s (%s) did not start: %w%s", id, path, cmp.Or(ctx.Err(), err), p.child.log.end())
		if errors.Is(err, fs.ErrPermission) {
			return nil, ports.BadInput("%w", err)
		}
		return nil, err
	}
	go func() {
		if <-p.child.exited; !p.child.stopping.Load() {
			logger.Warn("the plugin's process ended early", zap.Stringer("status", p.child.cmd.ProcessState))
		}
	}()
	return p, nil
}

func (p *process) connect(ctx context.Context) error {
	// go-plugin makes the socket's folder, for this user alone. A connection outlasts its socket's
	// name, so the folder goes at once, and no kill can leave it behind.
	var sockets string
	defer func() { _ = os.RemoveAll(sockets) }()
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          plugin.PluginSet{},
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
	p.conn = protocol.(*plugin.GRPCClient).Conn
	if p.manifest, err = wire.Describe(ctx, p.conn); err != nil {
		return err
	}
	if claimed := (identity{p.manifest.Kind, p.manifest.Name}); claimed != p.id {
		return fmt.Errorf("it calls itself %q", claimed)
	}
	return nil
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
}

// explain names the plugin in the error of a call.
func (p *process) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case ports.IsBadInput(err), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("plugin %s: %w", p.id, err)
	case errors.Is(err, wire.ErrBroken):
		// The connection breaks a moment before the exit status and the last of the log arrive.
		p.child.await()
	}
	return cmp.Or(p.death(), fmt.Errorf("plugin %s: %w%s", p.id, err, p.child.log.end()))
}

// death is nil while the process runs.
func (p *process) death() error {
	select {
	case <-p.child.exited:
		return fmt.Errorf("plugin %s has ended (%v)%s", p.id, p.child.cmd.ProcessState, p.child.log.end())
	default:
		return nil
	}
}
