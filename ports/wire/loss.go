package wire

import (
	"context"

	"google.golang.org/grpc"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

type lossServer struct {
	wirev1.UnimplementedLossServer
	loss ports.Loss
}

func serveLoss(server grpc.ServiceRegistrar, plugin ports.Plugin) {
	wirev1.RegisterLossServer(server, lossServer{loss: plugin.(ports.Loss)})
}

func (s lossServer) Build(ctx context.Context, request *wirev1.LossRequest) (*wirev1.LossResponse, error) {
	outputs := map[string]graph.Shape{}
	for name, shape := range request.GetOutputs() {
		outputs[name] = toInts(shape.GetLengths())
	}
	program, err := s.loss.Build(ctx, ports.LossRequest{Options: request.GetOptions().AsMap(), Outputs: outputs})
	if err != nil {
		return nil, err
	}
	message, _ := encodeProgram(program, nil)
	return &wirev1.LossResponse{Program: message}, nil
}

// BuildLoss is ports.Loss's Build over a connection.
func BuildLoss(ctx context.Context, conn grpc.ClientConnInterface, request ports.LossRequest) (program graph.Program, err error) {
	message := &wirev1.LossRequest{Outputs: map[string]*wirev1.Shape{}}
	if message.Options, err = encodeOptions(request.Options); err != nil {
		return program, err
	}
	for name, shape := range request.Outputs {
		message.Outputs[name] = &wirev1.Shape{Lengths: toInt64s(shape)}
	}
	response, err := wirev1.NewLossClient(conn).Build(ctx, message)
	if err != nil {
		return program, err
	}
	if program, _, err = decodeProgram(response.GetProgram(), nil); err != nil {
		return program, err
	}
	return program, checkShape(program.Outputs, ports.OutputLoss, 1)
}
