package wire

import (
	"cmp"
	"context"
	"maps"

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
	outputs := mapValues(request.GetOutputs(), decodeShape[graph.Shape])
	program, err := s.loss.Build(ctx, ports.LossRequest{Options: request.GetOptions().AsMap(), Outputs: outputs})
	if err != nil {
		return nil, err
	}
	message, _ := encodeProgram(program, nil)
	return &wirev1.LossResponse{Program: message}, nil
}

// BuildLoss is ports.Loss's Build over a connection.
func BuildLoss(ctx context.Context, conn grpc.ClientConnInterface, request ports.LossRequest) (program graph.Program, err error) {
	message := &wirev1.LossRequest{Outputs: mapValues(request.Outputs, encodeShape)}
	if message.Options, err = encodeOptions(request.Options); err != nil {
		return program, err
	}
	response, err := wirev1.NewLossClient(conn).Build(ctx, message)
	if err != nil {
		return program, err
	}
	if program, _, err = decodeProgram(response.GetProgram(), nil); err != nil {
		return program, err
	}
	supplied, batch := map[string]graph.Shape{}, 0
	maps.Copy(supplied, request.Outputs)
	if logits := supplied[ports.OutputLogits]; logits != nil {
		batch = logits[0]
		supplied[ports.TargetClass] = graph.Shape{batch, 1}
	}
	if edges := supplied[ports.OutputEdges]; edges != nil {
		batch, supplied[ports.TargetEdges] = edges[0], edges
	}
	return program, cmp.Or(checkShape(program.Outputs, ports.OutputLoss, 1), checkLeaves(program.Roots(), batch, supplied))
}
