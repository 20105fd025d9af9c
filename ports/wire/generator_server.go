package wire

import (
	"context"
	"errors"

	"google.golang.org/grpc"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

type generatorServer struct {
	wirev1.UnimplementedGeneratorServer
	generator ports.Generator
}

func serveGenerator(server grpc.ServiceRegistrar, plugin ports.Plugin) {
	wirev1.RegisterGeneratorServer(server, generatorServer{generator: plugin.(ports.Generator)})
}

func (s generatorServer) Work(stream wirev1.Generator_WorkServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	message, work := first.GetJob(), s.generator.Generate
	if message.GetTrain() {
		work = s.generator.Train
	}
	job := ports.GeneratorJob{
		Options: message.GetOptions().AsMap(), Count: int(message.GetCount()), Seed: message.GetSeed(),
		Finished: int(message.GetFinished()), LoopState: message.GetLoopState(), MostSteps: int(message.GetMostSteps()),
		Layers: mapSlice(message.GetLayers(), func(l *wirev1.GeneratorJob_Layer) ports.FeatureLayer {
			return ports.FeatureLayer{Name: l.GetName(), Shape: toInts(l.GetShape())}
		}),
		Weights: ports.GeneratorWeights{
			Generator: message.GetWeightsGenerator(), Options: message.GetWeightsOptions().AsMap(), Layer: message.GetWeightsLayer(),
			Shapes: mapValues(message.GetWeights(), decodeShape[[]int]),
		},
	}
	return encodeError(work(stream.Context(), job, remoteHost{stream})).Err()
}

// remoteHost is the ports.GeneratorHost that a plugin sees. Its calls end with the stream's context.
type remoteHost struct{ stream wirev1.Generator_WorkServer }

func (h remoteHost) call(call *wirev1.GeneratorCall) (*wirev1.GeneratorReply, error) {
	if err := h.stream.Send(call); err != nil {
		return nil, err
	}
	return h.stream.Recv()
}

func (h remoteHost) Examples(_ context.Context, request ports.ExamplesRequest) (ports.Examples, error) {
	reply, err := h.call(&wirev1.GeneratorCall{Call: &wirev1.GeneratorCall_Examples_{Examples: &wirev1.GeneratorCall_Examples{
		Indices: toInt64s(request.Indices), Size: int64(request.Size), Channels: int64(request.Channels),
	}}})
	return ports.Examples{
		Features: mapSlice(reply.GetArrays(), unpackArray), Pictures: mapSlice(reply.GetPictures(), decodePicture), Seeds: reply.GetSeeds(), StateWanted: reply.GetStateWanted(),
	}, err
}

func (h remoteHost) Weight(_ context.Context, name string) (ports.Array, error) {
	return oneArray(h.weight(false, name, 0))
}

func (h remoteHost) BackboneWeight(_ context.Context, name string) (ports.Array, error) {
	return oneArray(h.weight(true, name, 0))
}

func (h remoteHost) UploadWeight(_ context.Context, ofBackbone bool, name string, into ports.Tensor) error {
	_, err := h.weight(ofBackbone, name, into)
	return err
}

func (h remoteHost) weight(ofBackbone bool, name string, into ports.Tensor) (*wirev1.GeneratorReply, error) {
	return h.call(&wirev1.GeneratorCall{Call: &wirev1.GeneratorCall_Weight_{Weight: &wirev1.GeneratorCall_Weight{Name: name, OfBackbone: ofBackbone, Into: uint64(into)}}})
}

func oneArray(reply *wirev1.GeneratorReply, err error) (ports.Array, error) {
	if err != nil {
		return ports.Array{}, err
	}
	if len(reply.GetArrays()) != 1 {
		return ports.Array{}, errors.New("the host sent no weight")
	}
	return unpackArray(reply.GetArrays()[0]), nil
}

func (h remoteHost) Backbone(_ context.Context, batch int) (model ports.Model, err error) {
	reply, err := h.call(&wirev1.GeneratorCall{Call: &wirev1.GeneratorCall_Backbone{Backbone: int64(batch)}})
	if err == nil {
		model.Input = decodePreparation(reply.GetInput())
		model.Program, _, err = decodeProgram(reply.GetProgram(), nil)
	}
	return model, err
}

func (h remoteHost) Differentiate(_ context.Context, program graph.Program, variables []string) (graph.Program, error) {
	encoded, _ := encodeProgram(program, nil)
	reply, err := h.call(&wirev1.GeneratorCall{Call: &wirev1.GeneratorCall_Differentiate_{
		Differentiate: &wirev1.GeneratorCall_Differentiate{Program: encoded, Variables: variables},
	}})
	if err != nil {
		return graph.Program{}, err
	}
	program, _, err = decodeProgram(reply.GetProgram(), nil)
	return program, err
}

func (h remoteHost) Deliver(_ context.Context, pictures []picture.Picture) error {
	_, err := h.call(&wirev1.GeneratorCall{Call: &wirev1.GeneratorCall_Deliver_{Deliver: &wirev1.GeneratorCall_Deliver{Pictures: mapSlice(pictures, encodePicture)}}})
	return err
}

func (h remoteHost) Save(_ context.Context, name string, weight ports.Array) error {
	_, err := h.call(&wirev1.GeneratorCall{Call: &wirev1.GeneratorCall_Save_{Save: &wirev1.GeneratorCall_Save{Name: name, Weight: packArray(weight)}}})
	return err
}

func (h remoteHost) Report(_ context.Context, report ports.GeneratorReport) error {
	_, err := h.call(&wirev1.GeneratorCall{Call: &wirev1.GeneratorCall_Report_{Report: &wirev1.GeneratorCall_Report{
		Done: report.Done, Status: report.Status, Warning: report.Warning, Example: int64(report.Example),
		Skipped: int64(report.Skipped), Steps: int64(report.Steps), Scalars: report.Scalars, LoopState: report.LoopState,
	}}})
	return err
}
