package wire

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/percept-vision/percept/ports"
)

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
