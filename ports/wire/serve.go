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

func serveIfAsked(kind, name string, register func(grpc.ServiceRegistrar, *plugin.GRPCBroker)) {
	if len(os.Args) != 2 || os.Args[1] != ServeFlag+kind+"/"+name || os.Getenv(Handshake.MagicCookieKey) != Handshake.MagicCookieValue {
		return
	}
	// Writing to a host that has died must not end the process before it has tidied up.
	// Slurm sends SIGTERM to all of a job, and the host needs its plugins and its device while it saves.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		exit()
	}()
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: Handshake,
		Plugins:         plugin.PluginSet{serviceName: overGRPC{register: register}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, DisableTime: true}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(MaxRequestBytes), grpc.UnaryInterceptor(sendError), printTo(os.Stderr))...)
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

const serviceName = "percept"

// HostSet is the host's plugin.ClientConfig.Plugins.
func HostSet() plugin.PluginSet { return plugin.PluginSet{serviceName: overGRPC{}} }

// overGRPC tells go-plugin which protocol to speak, and is how each side comes by its broker.
type overGRPC struct {
	plugin.NetRPCUnsupportedPlugin
	register func(grpc.ServiceRegistrar, *plugin.GRPCBroker)
}

func (o overGRPC) GRPCServer(broker *plugin.GRPCBroker, server *grpc.Server) error {
	o.register(server, broker)
	return nil
}

func (overGRPC) GRPCClient(_ context.Context, broker *plugin.GRPCBroker, _ *grpc.ClientConn) (any, error) {
	return broker, nil
}
