package wire

import (
	"context"
	"errors"
	"io"
	"runtime/debug"
	"sync"

	"google.golang.org/grpc"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

type decoderServer struct {
	wirev1.UnimplementedDecoderServer
	decoder ports.Decoder
	// shared waits for the first session, since the host sizes the memory then.
	shared func() ([]byte, error)
}

func serveDecoder(server grpc.ServiceRegistrar, plugin ports.Plugin) {
	// The brain activity is most of the heap, and garbage must not grow to match it.
	debug.SetGCPercent(15)
	memory := inheritedMemory(arraysFile)
	wirev1.RegisterDecoderServer(server, decoderServer{decoder: plugin.(ports.Decoder), shared: sync.OnceValues(func() ([]byte, error) { return memory.block(false) })})
}

func (s decoderServer) Session(stream wirev1.Decoder_SessionServer) error {
	if err := s.serve(stream); !errors.Is(err, io.EOF) {
		return encodeError(err).Err()
	}
	return nil
}

func (s decoderServer) serve(stream wirev1.Decoder_SessionServer) error {
	message, err := stream.Recv()
	if err != nil {
		return err
	}
	c := &conduit{stream: stream}
	if c.shared, err = s.shared(); err != nil {
		return err
	}
	fitter, err := s.decoder.Begin(stream.Context(), ports.Training{
		Voxels: int(message.GetBegin().GetVoxels()), Stimuli: toInts(message.GetBegin().GetStimuli()), Units: int(message.GetBegin().GetUnits()),
		Read: func(into []float64) error { return c.read(reinterpret[uint8](into)) },
	})
	if err != nil {
		return err
	}
	defer fitter.Close()
	for err = c.sendFitted(nil); err == nil; {
		if message, err = stream.Recv(); err == nil {
			err = serveFit(stream.Context(), c, fitter, message.GetFit())
		}
	}
	return err
}

func serveFit(ctx context.Context, c *conduit, fitter ports.Fitter, call *wirev1.DecoderMessage_Fit) error {
	targets := ports.Array{Shape: []int{int(call.GetStimuli()), int(call.GetUnits())}, Values: make([]float32, call.GetStimuli()*call.GetUnits())}
	if err := c.read(reinterpret[uint8](targets.Values)); err != nil {
		return err
	}
	fitted, err := fitter.Fit(ctx, targets, mapSlice(call.GetVariants(), func(v *wirev1.DecoderMessage_Variant) ports.Variant {
		return ports.Variant{Area: toInts(v.GetArea()), Options: v.GetOptions().AsMap()}
	}))
	if err != nil {
		return err
	}
	return c.sendFitted(fitted)
}

func (c *conduit) sendFitted(fitted []ports.LinearUnits) error {
	var lengths []int
	for _, units := range fitted {
		lengths = append(lengths, len(units.Voxels), len(units.Weights), len(units.Biases))
	}
	if err := c.deliver(&wirev1.DecoderMessage{Message: &wirev1.DecoderMessage_Fitted_{Fitted: &wirev1.DecoderMessage_Fitted{Lengths: toInt64s(lengths)}}}); err != nil {
		return err
	}
	return eachArray(fitted, c.write)
}
