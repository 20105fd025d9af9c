package wire

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"google.golang.org/grpc"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

type observerServer struct {
	wirev1.UnimplementedObserverServer
	plugin ports.ObserverPlugin
	memory *SharedMemory

	// lock keeps a call from meeting one that the host has given up.
	lock sync.Mutex
	// opened is indexed by handle. One that is closed is nil.
	opened []ports.Responder
}

func serveObserver(server grpc.ServiceRegistrar, plugin ports.Plugin) {
	wirev1.RegisterObserverServer(server, &observerServer{plugin: plugin.(ports.ObserverPlugin), memory: inheritedMemory(computeFile)})
}

func (s *observerServer) Open(ctx context.Context, request *wirev1.OpenObserverRequest) (*wirev1.Outline, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	responder, err := s.plugin.Open(ctx, request.GetOptions().AsMap())
	if err != nil {
		return nil, err
	}
	s.opened = append(s.opened, responder)
	return encodeOutline(uint64(len(s.opened)-1), responder.Outline()), nil
}

func (s *observerServer) find(handle uint64) (ports.Responder, error) {
	if handle >= uint64(len(s.opened)) || s.opened[handle] == nil {
		return nil, errors.New("no such model is open")
	}
	return s.opened[handle], nil
}

func (s *observerServer) Respond(ctx context.Context, request *wirev1.RespondRequest) (*wirev1.RespondResponse, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	responder, err := s.find(request.GetHandle())
	if err != nil {
		return nil, err
	}
	size, at := responder.Outline().Size, request.GetValuesAt()
	pictures := &picture.Stack{Width: size, Height: size, Channels: int(request.GetChannels()), Pixels: request.GetPixels()}
	if at > 0 {
		if pictures.Pixels, err = s.memory.view(uint64(int(request.GetCount())*size*size*pictures.Channels), false); err != nil {
			return nil, err
		}
	}
	arrays, err := responder.Respond(ctx, pictures, request.GetLayers())
	if err != nil {
		return nil, err
	}
	response := &wirev1.RespondResponse{}
	for _, array := range arrays {
		if want := graph.Shape(array.Shape).Size(); len(array.Values) != want {
			return nil, fmt.Errorf("an array of the shape %d has %d values, and not %d", array.Shape, len(array.Values), want)
		}
		response.Shapes = append(response.Shapes, encodeShape(array.Shape))
		response.Values = append(response.Values, reinterpret[uint8](array.Values)...)
	}
	if at > 0 {
		// Values that do not fit have the wrong shapes, which the host will report.
		if shared, err := s.memory.view(at+uint64(len(response.GetValues())), false); err == nil {
			copy(shared[at:], response.GetValues())
		}
		response.Values = nil
	}
	return response, nil
}

func (s *observerServer) Close(_ context.Context, request *wirev1.CloseObserverRequest) (*wirev1.CloseObserverResponse, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	responder, err := s.find(request.GetHandle())
	if err == nil {
		responder.Close()
		s.opened[request.GetHandle()] = nil
	}
	return &wirev1.CloseObserverResponse{}, err
}
