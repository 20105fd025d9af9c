// Package wire carries the plugin ports and the compute port over gRPC. Each port has a server, in the
// process that implements it, and a client, in files named after it. The host checks all that a plugin sends.
package wire

import (
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/percept-vision/percept/ports"
)

// Handshake is what host and plugin agree on before they talk. Its version changes only if an
// older plugin could no longer be served.
var Handshake = plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "PERCEPT_PLUGIN_COOKIE", MagicCookieValue: "percept"}

// ServeFlag and then "kind/name" make the one argument with which the host starts a plugin.
// The plugin's standard input is a pipe that closes when the host ends, and the plugin then exits.
const ServeFlag = "--serve-plugin="

// Limits on what crosses the wire.
const (
	MaxNodes = 200_000
	// MaxEdges counts the inputs of all nodes, and MaxDepth the nodes of the longest chain.
	MaxEdges         = 1_000_000
	MaxDepth         = 50_000
	MaxRequestBytes  = 1 << 30
	MaxResponseBytes = 64 << 20
)

// kinds registers each kind's service. A plugin that lacks its kind's port is a faulty program.
var kinds = map[ports.Kind]func(grpc.ServiceRegistrar, ports.Plugin){
	ports.KindBackbone:  serveBackbone,
	ports.KindLoss:      serveLoss,
	ports.KindTeacher:   serveTeacher,
	ports.KindDecoder:   serveDecoder,
	ports.KindGenerator: serveGenerator,
	ports.KindObserver:  serveObserver,
}

// Kinds lists the kinds that the protocol carries, in no order.
func Kinds() (all []string) {
	for kind := range kinds {
		all = append(all, string(kind))
	}
	return all
}

// DialOptions are those that the clients of this package expect of their connection.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(MaxResponseBytes), grpc.MaxCallSendMsgSize(MaxRequestBytes), grpc.ForceCodecV2(newCodec())),
		grpc.WithUnaryInterceptor(receiveError),
	}
}
