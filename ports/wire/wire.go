// Package wire carries the plugin ports and the compute port over gRPC. Each kind of plugin has one
// file with its server and its client, and each side checks all that it receives.
package wire

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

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

// ErrBroken marks a call that failed because the connection did.
var ErrBroken = errors.New("lost the connection")

func sendError(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	response, err := handle(ctx, request)
	return response, encodeError(err).Err()
}

func encodeError(err error) *status.Status {
	if ports.IsBadInput(err) {
		return status.New(codes.InvalidArgument, err.Error())
	}
	return status.FromContextError(err)
}

func receiveError(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	return decodeError(ctx, status.Convert(invoke(ctx, method, request, response, conn, options...)))
}

func decodeError(ctx context.Context, outcome *status.Status) error {
	message := Plain(outcome.Message(), longestText)
	switch {
	case outcome.Code() == codes.OK:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case outcome.Code() == codes.InvalidArgument:
		return ports.BadInput("%s", message)
	case outcome.Code() == codes.Unavailable:
		return fmt.Errorf("%w: %s", ErrBroken, message)
	case outcome.Code() == codes.Unimplemented:
		return fmt.Errorf("it lacks a call that this Percept makes (%s): update the plugin", message)
	case outcome.Code() == codes.ResourceExhausted:
		return fmt.Errorf("a message is too large (%s)", message)
	}
	return errors.New(message)
}

func mapSlice[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = convert(value)
	}
	return to
}

func mapValues[From, To any](from map[string]From, convert func(From) To) map[string]To {
	to := make(map[string]To, len(from))
	for name, value := range from {
		to[name] = convert(value)
	}
	return to
}

func toInt64s(values []int) []int64 { return mapSlice(values, func(v int) int64 { return int64(v) }) }

func toInts(values []int64) []int { return mapSlice(values, func(v int64) int { return int(v) }) }
