package wire

import (
	"context"
	"errors"
	"fmt"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// Filler sets a tensor, if it is the plugin's own.
type Filler interface {
	Fill(tensor ports.Tensor, values []float32) error
	FillFrom(tensor ports.Tensor, size int, read func(into []float32) error) error
}

// RunGenerator is ports.Generator's Train or Generate over a connection.
func RunGenerator(ctx context.Context, conn grpc.ClientConnInterface, train bool, job ports.GeneratorJob, host ports.GeneratorHost, fill Filler) error {
	reply, err := encodeGeneratorJob(train, job)
	if err != nil {
		return err
	}
	streaming, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := wirev1.NewGeneratorClient(conn).Work(streaming, grpc.MaxCallRecvMsgSize(MaxRequestBytes))
	var asked tally
	for err == nil {
		// If the plugin has ended the stream, it is Recv that tells why.
		if err = stream.Send(reply); err != nil && !errors.Is(err, io.EOF) {
			break
		}
		var call *wirev1.GeneratorCall
		if call, err = stream.Recv(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			break
		}
		if err := asked.check(call, job); err != nil {
			return err
		}
		if reply, err = answer(ctx, call, job, host, fill); err != nil {
			return err
		}
	}
	return decodeError(ctx, status.Convert(err))
}

func encodeGeneratorJob(train bool, job ports.GeneratorJob) (*wirev1.GeneratorReply, error) {
	options, err := encodeOptions(job.Options)
	if err != nil {
		return nil, err
	}
	trainedWith, err := encodeOptions(job.Weights.Options)
	return &wirev1.GeneratorReply{Job: &wirev1.GeneratorJob{
		Train: train, Options: options, Count: int64(job.Count), Seed: job.Seed,
		Finished: int64(job.Finished), LoopState: job.LoopState, MostSteps: int64(job.MostSteps),
		WeightsGenerator: job.Weights.Generator, WeightsOptions: trainedWith, WeightsLayer: job.Weights.Layer,
		Layers: mapSlice(job.Layers, func(l ports.FeatureLayer) *wirev1.GeneratorJob_Layer {
			return &wirev1.GeneratorJob_Layer{Name: l.Name, Shape: toInt64s(l.Shape)}
		}),
		Weights: mapValues(job.Weights.Shapes, encodeShape),
	}}, err
}

func answer(ctx context.Context, message *wirev1.GeneratorCall, job ports.GeneratorJob, host ports.GeneratorHost, fill Filler) (*wirev1.GeneratorReply, error) {
	switch call := message.GetCall().(type) {
	case *wirev1.GeneratorCall_Examples_:
		examples, err := host.Examples(ctx, ports.ExamplesRequest{
			Indices: toInts(call.Examples.GetIndices()), Size: int(call.Examples.GetSize()), Channels: int(call.Examples.GetChannels()),
		})
		return &wirev1.GeneratorReply{
			Arrays: mapSlice(examples.Features, packArray), Pictures: mapSlice(examples.Pictures, encodePicture), Seeds: examples.Seeds, StateWanted: examples.StateWanted,
		}, err
	case *wirev1.GeneratorCall_Weight_:
		return giveWeight(ctx, call.Weight, job, host, fill)
	case *wirev1.GeneratorCall_Backbone:
		model, err := host.Backbone(ctx, int(call.Backbone))
		program, _ := encodeProgram(model.Program, nil)
		return &wirev1.GeneratorReply{Program: program, Input: encodePreparation(model.Input)}, err
	case *wirev1.GeneratorCall_Differentiate_:
		program, _, err := decodeProgram(call.Differentiate.GetProgram(), nil)
		if err == nil {
			program, err = host.Differentiate(ctx, program, call.Differentiate.GetVariables())
		}
		encoded, _ := encodeProgram(program, nil)
		return &wirev1.GeneratorReply{Program: encoded}, err
	case *wirev1.GeneratorCall_Deliver_:
		return &wirev1.GeneratorReply{}, deliver(ctx, host, mapSlice(call.Deliver.GetPictures(), decodePicture))
	case *wirev1.GeneratorCall_Save_:
		name, weight := call.Save.GetName(), unpackArray(call.Save.GetWeight())
		if shape := graph.Shape(weight.Shape); shape.Check() != nil || shape.Size() != len(weight.Values) {
			return nil, fmt.Errorf("sent the weight %q with shape %v and %d values", name, shape, len(weight.Values))
		}
		return &wirev1.GeneratorReply{}, host.Save(ctx, name, weight)
	case *wirev1.GeneratorCall_Report_:
		return &wirev1.GeneratorReply{}, host.Report(ctx, ports.GeneratorReport{
			Done: call.Report.GetDone(), Status: Plain(call.Report.GetStatus(), longestName), Warning: Plain(call.Report.GetWarning(), longestText),
			Example: int(call.Report.GetExample()),
			Skipped: int(call.Report.GetSkipped()), Steps: int(call.Report.GetSteps()), Scalars: call.Report.GetScalars(), LoopState: call.Report.GetLoopState(),
		})
	}
	return nil, errors.New("made a call that this version of Percept does not know: update Percept")
}

func giveWeight(ctx context.Context, call *wirev1.GeneratorCall_Weight, job ports.GeneratorJob, host ports.GeneratorHost, fill Filler) (*wirev1.GeneratorReply, error) {
	name, into, read := call.GetName(), ports.Tensor(call.GetInto()), host.Weight
	shape, stored := job.Weights.Shapes[name]
	if call.GetOfBackbone() {
		read = host.BackboneWeight
	} else if reader, ok := host.(ports.WeightReader); ok && stored && into != 0 {
		return &wirev1.GeneratorReply{}, fill.FillFrom(into, graph.Shape(shape).Size(), func(values []float32) error { return reader.ReadWeight(name, values) })
	}
	weight, err := read(ctx, name)
	if err != nil || into == 0 {
		return &wirev1.GeneratorReply{Arrays: []*wirev1.PackedArray{packArray(weight)}}, err
	}
	return &wirev1.GeneratorReply{}, fill.Fill(into, weight.Values)
}

func deliver(ctx context.Context, host ports.GeneratorHost, pictures []picture.Picture) error {
	for _, p := range pictures {
		if min(p.Width, p.Height) < 1 || max(p.Width, p.Height) > picture.MaxSize || p.Channels != 1 && p.Channels != 3 || len(p.Pixels) != p.Width*p.Height*p.Channels {
			return fmt.Errorf("sent a picture of %d × %d × %d in %d bytes", p.Width, p.Height, p.Channels, len(p.Pixels))
		}
	}
	return host.Deliver(ctx, pictures)
}
