package wire

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/grpc"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

type backboneServer struct {
	wirev1.UnimplementedBackboneServer
	backbone ports.Backbone
}

func serveBackbone(server grpc.ServiceRegistrar, plugin ports.Plugin) {
	wirev1.RegisterBackboneServer(server, backboneServer{backbone: plugin.(ports.Backbone)})
}

func (s backboneServer) Build(ctx context.Context, request *wirev1.BackboneRequest) (*wirev1.Model, error) {
	model, err := s.backbone.Build(ctx, ports.BackboneRequest{
		Options: request.GetOptions().AsMap(), Batch: int(request.GetBatch()), Classes: int(request.GetClasses()), Training: request.GetTraining(),
	})
	if err != nil {
		return nil, err
	}
	program, layers := encodeProgram(model.Program, model.Layers)
	unused := mapValues(model.Unused, func(a ports.Array) *wirev1.Array { return &wirev1.Array{Shape: toInt64s(a.Shape), Values: a.Values} })
	return &wirev1.Model{Program: program, Layers: layers, Input: encodePreparation(model.Input), Unused: unused}, nil
}

// BuildBackbone is ports.Backbone's Build over a connection.
func BuildBackbone(ctx context.Context, conn grpc.ClientConnInterface, request ports.BackboneRequest) (model ports.Model, err error) {
	options, err := encodeOptions(request.Options)
	if err != nil {
		return model, err
	}
	response, err := wirev1.NewBackboneClient(conn).Build(ctx, &wirev1.BackboneRequest{
		Options: options, Batch: int64(request.Batch), Classes: int64(request.Classes), Training: request.Training,
	})
	if err != nil {
		return model, err
	}
	if model.Program, model.Layers, err = decodeProgram(response.GetProgram(), response.GetLayers()); err != nil {
		return model, err
	}
	model.Input = decodePreparation(response.GetInput())
	model.Unused = mapValues(response.GetUnused(), func(a *wirev1.Array) ports.Array {
		return ports.Array{Shape: toInts(a.GetShape()), Values: a.GetValues()}
	})
	return model, checkModel(model, request)
}

func checkModel(model ports.Model, request ports.BackboneRequest) error {
	size := model.Input.Size
	faults := []error{
		model.Input.Check(),
		checkShape(model.Inputs(), ports.InputImage, request.Batch, size, size, model.Input.Channels),
		checkShape(model.Outputs, ports.OutputLogits, request.Batch, request.Classes),
	}
	if model.Outputs[ports.OutputEdges] != nil {
		faults = append(faults, checkShape(model.Outputs, ports.OutputEdges, request.Batch, size, size, 1))
	}
	for name, array := range model.Unused {
		if shape := graph.Shape(array.Shape); len(array.Values) > 0 && (shape.Check() != nil || shape.Size() != len(array.Values)) {
			return fmt.Errorf("the unused tensor %.200q has %d values, which do not fit its shape", name, len(array.Values))
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	image := map[string]graph.Shape{ports.InputImage: {request.Batch, size, size, model.Input.Channels}}
	return checkLeaves(slices.AppendSeq(model.Roots(), maps.Values(model.Layers)), request.Batch, image)
}
