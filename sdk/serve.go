package sdk

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/percept-vision/percept/ports/wire"
)

// Requested reports whether a host started this process as a plugin. A program that has other uses
// too asks this first, and calls Serve if so.
func Requested() bool { return len(os.Args) == 2 && strings.HasPrefix(os.Args[1], wire.ServeFlag) }

// Serve serves the one of the plugins that the host asks for, and ends the process when the host
// ends. All that the plugin prints goes to the host's log.
func Serve(plugins ...Plugin) {
	var files []string
	for _, candidate := range plugins {
		manifest := candidate.Manifest()
		files = append(files, fmt.Sprintf("percept-%s-%s", manifest.Kind, manifest.Name))
		asked := Requested() && os.Args[1] == fmt.Sprintf("%s%s/%s", wire.ServeFlag, manifest.Kind, manifest.Name)
		if asked && os.Getenv(wire.Handshake.MagicCookieKey) == wire.Handshake.MagicCookieValue {
			serve(candidate)
		}
	}
	fmt.Fprintln(os.Stderr, "This program is a Percept plugin. Put it in the plugin folder under the name", strings.Join(files, " or "))
	os.Exit(1)
}

func serve(served Plugin) {
	// Writing to a host that has died must not end the process before it has tidied up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		exit()
	}()
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		Plugins:         plugin.PluginSet{"percept": overGRPC{}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, DisableTime: true}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return wire.NewServer(served, append(options, printTo(os.Stderr))...)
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
	return grpc.ChainUnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		redirect()
		return handle(ctx, request)
	})
}

// overGRPC tells go-plugin which protocol to speak. The services are registered by wire.NewServer.
type overGRPC struct{ plugin.NetRPCUnsupportedPlugin }

func (overGRPC) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return nil }

func (overGRPC) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}
