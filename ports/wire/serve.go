package wire

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/tap"
)

// ServeIfAsked returns at once unless a host started this process to serve that kind and name. Else
// it serves what register adds, and ends the process when the host ends.
func ServeIfAsked(kind, name string, register func(grpc.ServiceRegistrar)) {
	if len(os.Args) != 2 || os.Args[1] != ServeFlag+kind+"/"+name || os.Getenv(Handshake.MagicCookieKey) != Handshake.MagicCookieValue {
		return
	}
	// Writing to a host that has died must not end the process before it has tidied up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		exit()
	}()
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: Handshake,
		Plugins:         plugin.PluginSet{"percept": overGRPC{}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, DisableTime: true}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			server := grpc.NewServer(append(options, grpc.MaxRecvMsgSize(MaxRequestBytes), grpc.UnaryInterceptor(sendError), printTo(os.Stderr))...)
			register(server)
			return server
		},
	})
	exit()
}

// exit removes the socket's folder, which is still there if the host died before it connected.
func exit() {
	// The socket may be made while the first attempt is under way.
	if folder := os.Getenv(plugin.EnvUnixSocketDir); os.RemoveAll(folder) != nil {
		_ = os.RemoveAll(folder)
	}
	os.Exit(0)
}

// printTo undoes go-plugin's relay of standard output and error, which loses the lines just before
// a crash. The relay is set up last, so this waits for the first call.
func printTo(log *os.File) grpc.ServerOption {
	redirect := sync.OnceFunc(func() { os.Stdout, os.Stderr = log, log })
	return grpc.InTapHandle(func(ctx context.Context, _ *tap.Info) (context.Context, error) {
		redirect()
		return ctx, nil
	})
}

// overGRPC tells go-plugin which protocol to speak. It has no services of its own.
type overGRPC struct{ plugin.NetRPCUnsupportedPlugin }

func (overGRPC) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return nil }

func (overGRPC) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}
