package wire

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// Decoder implements ports.Decoder over a connection. There is one for each plugin's process.
type Decoder struct {
	Conn grpc.ClientConnInterface
	// Memory may be nil. It is not that of the compute session.
	Memory *SharedMemory
	// Explain is given each error of the plugin's.
	Explain func(error) error
	// lock is held while a session may use the memory.
	lock sync.Mutex
}

// Close gives up the memory, once the plugin has ended.
func (d *Decoder) Close() {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.Memory.Close()
	d.Memory = nil
}

type fitter struct {
	conduit
	decoder   *Decoder
	closeSend func() error
	end       context.CancelFunc
}

// Begin implements ports.Decoder. The session outlasts ctx.
func (d *Decoder) Begin(ctx context.Context, training ports.Training) (ports.Fitter, error) {
	d.lock.Lock()
	defer d.lock.Unlock()
	shared, err := d.Memory.block(true)
	if err != nil {
		return nil, err
	}
	lifetime, end := context.WithCancel(context.WithoutCancel(ctx))
	stream, err := wirev1.NewDecoderClient(d.Conn).Session(lifetime)
	f := &fitter{conduit: conduit{stream: stream, shared: shared}, decoder: d, end: end}
	if err != nil {
		return nil, f.fail(ctx, err)
	}
	f.closeSend = stream.CloseSend
	err = f.send(&wirev1.DecoderMessage{Message: &wirev1.DecoderMessage_Begin_{Begin: &wirev1.DecoderMessage_Begin{
		Voxels: int64(training.Voxels), Stimuli: toInt64s(training.Stimuli), Units: int64(training.Units),
	}}})
	rows := make([]float64, max(1, blockBytes/8/training.Voxels)*training.Voxels)
	for left := len(training.Stimuli) * training.Voxels; left > 0 && err == nil; left -= len(rows) {
		rows = rows[:min(len(rows), left)]
		if err := cmp.Or(ctx.Err(), training.Read(rows)); err != nil {
			end()
			return nil, err
		}
		err = f.write(reinterpret[uint8](rows))
	}
	if err == nil {
		_, err = f.awaitFitted(ctx)
	}
	if err != nil {
		return nil, f.fail(ctx, err)
	}
	return f, nil
}

// awaitFitted is the only wait that can be cancelled, since the plugin leaves the memory alone meanwhile.
func (f *fitter) awaitFitted(ctx context.Context) ([]int, error) {
	stop := context.AfterFunc(ctx, f.end)
	message, err := f.stream.Recv()
	if !stop() || err != nil {
		return nil, cmp.Or(err, ctx.Err())
	}
	return toInts(message.GetFitted().GetLengths()), f.send(&wirev1.DecoderMessage{})
}

func (f *fitter) fail(ctx context.Context, err error) error {
	f.end()
	return f.decoder.Explain(decodeError(ctx, status.Convert(err)))
}

func (f *fitter) Fit(ctx context.Context, targets ports.Array, variants []ports.Variant) ([]ports.LinearUnits, error) {
	call := &wirev1.DecoderMessage_Fit{Stimuli: int64(targets.Shape[0]), Units: int64(targets.Shape[1])}
	for _, variant := range variants {
		options, err := encodeOptions(variant.Options)
		if err != nil {
			return nil, err
		}
		call.Variants = append(call.Variants, &wirev1.DecoderMessage_Variant{Area: toInt64s(variant.Area), Options: options})
	}
	f.decoder.lock.Lock()
	defer f.decoder.lock.Unlock()
	if f.decoder.Memory == nil {
		f.shared = nil
	}
	fitted, err := f.fit(ctx, call, targets.Values)
	if err != nil {
		return nil, f.fail(ctx, err)
	}
	return fitted, nil
}

func (f *fitter) fit(ctx context.Context, call *wirev1.DecoderMessage_Fit, targets []float32) ([]ports.LinearUnits, error) {
	if err := f.send(&wirev1.DecoderMessage{Message: &wirev1.DecoderMessage_Fit_{Fit: call}}); err != nil {
		return nil, err
	}
	if err := f.write(reinterpret[uint8](targets)); err != nil {
		return nil, err
	}
	lengths, err := f.awaitFitted(ctx)
	if err != nil {
		return nil, err
	}
	fitted, units := make([]ports.LinearUnits, len(call.GetVariants())), int(call.GetUnits())
	if len(lengths) != 3*len(fitted) {
		return nil, fmt.Errorf("sent %d variants, not %d", len(lengths)/3, len(fitted))
	}
	for i, variant := range call.GetVariants() {
		voxels, weights, biases := lengths[3*i], lengths[3*i+1], lengths[3*i+2]
		if biases != units || min(voxels, weights) < 0 || max(voxels, weights) > units*len(variant.GetArea()) {
			return nil, fmt.Errorf("sent %d weights and %d biases for %d units and %d voxels", weights, biases, units, len(variant.GetArea()))
		}
		fitted[i] = ports.LinearUnits{Voxels: make([]int32, voxels), Weights: make([]float32, weights), Biases: make([]float64, biases)}
	}
	err = eachArray(fitted, f.read)
	for i, variant := range call.GetVariants() {
		err = cmp.Or(err, fitted[i].Check(len(variant.GetArea())))
	}
	return fitted, err
}

// Close waits until the plugin has freed what the session held.
func (f *fitter) Close() {
	_ = f.closeSend()
	_, _ = f.stream.Recv()
	f.end()
}
