package wire

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// Observer is the host's side of an observer plugin. It implements ports.ObserverPlugin.
type Observer struct {
	Conn grpc.ClientConnInterface
	// Memory may be nil.
	Memory *SharedMemory
	// Explain words the error of a call.
	Explain func(error) error

	lock sync.Mutex
}

// Open implements ports.ObserverPlugin.
func (o *Observer) Open(ctx context.Context, given ports.Options) (ports.Responder, error) {
	options, err := encodeOptions(given)
	if err != nil {
		return nil, err
	}
	message, err := wirev1.NewObserverClient(o.Conn).Open(ctx, &wirev1.OpenObserverRequest{Options: options})
	if err != nil {
		return nil, o.Explain(err)
	}
	r := responder{o, message.GetHandle(), decodeOutline(message)}
	if err := checkOutline(r.outline); err != nil {
		return nil, o.Explain(err)
	}
	return r, nil
}

type responder struct {
	*Observer
	handle  uint64
	outline ports.Outline
}

func (r responder) Outline() ports.Outline { return r.outline }

func (r responder) Respond(ctx context.Context, pictures *picture.Stack, layers []string) ([]ports.Array, error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	arrays, err := r.respond(ctx, pictures, layers)
	if ctx.Err() != nil {
		// The plugin may still be at work, and would write over the next call's arrays.
		r.Memory = nil
	}
	return arrays, r.Explain(err)
}

func (r responder) respond(ctx context.Context, pictures *picture.Stack, layers []string) ([]ports.Array, error) {
	arrays, bytes := make([]ports.Array, len(layers)), 0
	for i, layer := range layers {
		arrays[i].Shape = append([]int{pictures.Len()}, r.outline.Shape(layer)...)
		if bytes += 4 * graph.Shape(arrays[i].Shape).Size(); bytes > 4*MaxObservedValues {
			return nil, ports.BadInput("these layers have over %d values together: take fewer at once", MaxObservedValues)
		}
	}
	shapes, values, err := r.call(ctx, pictures, layers, bytes)
	if err != nil {
		return nil, err
	}
	if len(shapes) != len(layers) {
		return nil, fmt.Errorf("sent %d layers, and not %d", len(shapes), len(layers))
	}
	for i, layer := range layers {
		if sent := toInts(shapes[i].GetLengths()); !slices.Equal(sent, arrays[i].Shape) {
			return nil, fmt.Errorf("sent %q with the shape %d, and not %d", layer, sent[:min(len(sent), maxAxes)], arrays[i].Shape)
		}
	}
	if len(values) != bytes {
		return nil, fmt.Errorf("sent %d bytes of values, and not %d", len(values), bytes)
	}
	for i, layer := range layers {
		arrays[i].Values = make([]float32, graph.Shape(arrays[i].Shape).Size())
		if values = values[copy(reinterpret[uint8](arrays[i].Values), values):]; !arrays[i].Finite() {
			return nil, fmt.Errorf("sent NaN or an infinity in %q", layer)
		}
	}
	return arrays, nil
}

// call returns values that last until the next call.
func (r responder) call(ctx context.Context, pictures *picture.Stack, layers []string, bytes int) (shapes []*wirev1.Shape, values []byte, err error) {
	request := &wirev1.RespondRequest{Handle: r.handle, Count: int64(pictures.Len()), Channels: int64(pictures.Channels), Layers: layers}
	room := MaxResponseBytes
	if r.Memory == nil {
		request.Pixels, room = pictures.Pixels, room+bytes
	} else {
		const alignment = 64
		request.ValuesAt = uint64(len(pictures.Pixels)/alignment+1) * alignment
		shared, err := r.Memory.view(request.GetValuesAt()+uint64(bytes), true)
		if err != nil {
			return nil, nil, err
		}
		copy(shared, pictures.Pixels)
		values = shared[request.GetValuesAt():]
	}
	response, err := wirev1.NewObserverClient(r.Conn).Respond(ctx, request, grpc.MaxCallRecvMsgSize(room))
	if r.Memory == nil {
		values = response.GetValues()
	} else if err == nil && len(response.GetValues()) > 0 {
		err = errors.New("sent values in a message, and not in the shared memory")
	}
	return response.GetShapes(), values, err
}

// Close waits only a moment. A plugin that is busy or dead frees the model as its process ends.
func (r responder) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second/2)
	defer cancel()
	_, _ = wirev1.NewObserverClient(r.Conn).Close(ctx, &wirev1.CloseObserverRequest{Handle: r.handle})
}
