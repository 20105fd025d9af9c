package wire

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// DeviceKind stands where a plugin's kind does in the argument that starts a compute adapter.
const DeviceKind = "device"

// maxInlineBytes leaves room for the rest of the message.
const maxInlineBytes = MaxRequestBytes - 1<<10

// DeviceOpener gives a session its device, which stays the opener's to close.
type DeviceOpener func(ports.DeviceSettings) (ports.Compute, error)

// ServeDeviceIfAsked is ServePluginIfAsked for a compute adapter.
func ServeDeviceIfAsked(name string, open DeviceOpener) {
	serveIfAsked(DeviceKind, name, func(server grpc.ServiceRegistrar, _ *plugin.GRPCBroker) {
		RegisterCompute(server, open, inheritedMemory(computeFile))
	})
}

// RegisterCompute adds the compute port to a server. Memory may be nil; it serves one session.
func RegisterCompute(server grpc.ServiceRegistrar, open DeviceOpener, memory *SharedMemory) {
	wirev1.RegisterComputeServer(server, computeServer{open: open, memory: memory, serving: func() func() { return func() {} }})
}

type computeServer struct {
	wirev1.UnimplementedComputeServer
	open    DeviceOpener
	memory  *SharedMemory
	serving func() (end func())
}

type pendingCall struct {
	*wirev1.ComputeCall
	ctx context.Context
}

func (c computeServer) Session(stream wirev1.Compute_SessionServer) error {
	s := &session{computeServer: c, tensors: map[ports.Tensor]bool{}, programs: map[uint64]*boundProgram{}}
	if c.memory != nil && c.memory.taken.Swap(true) {
		return errors.New("the shared memory serves one session only")
	}
	defer s.release()
	calls := make(chan pendingCall)
	go receiveCalls(stream, calls)
	for call := range calls {
		reply := &wirev1.ComputeReply{}
		outcome := encodeError(s.do(call.ctx, call.ComputeCall, reply))
		reply.Code, reply.Error = uint32(outcome.Code()), strings.ToValidUTF8(outcome.Message(), "?")
		if err := stream.Send(reply); err != nil {
			return err
		}
	}
	return nil
}

// receiveCalls keeps listening while a call is carried out, so that it can be cancelled.
func receiveCalls(stream wirev1.Compute_SessionServer, calls chan<- pendingCall) {
	defer close(calls)
	cancelLast := func() {}
	for {
		call, err := stream.Recv()
		if cancelLast(); err != nil {
			return
		}
		if call.GetCancel() != nil {
			continue
		}
		ctx, cancel := context.WithCancel(stream.Context())
		cancelLast = cancel
		select {
		case calls <- pendingCall{call, ctx}:
		case <-ctx.Done():
		}
	}
}

// session is what one client has made.
type session struct {
	computeServer
	device   ports.Compute
	tensors  map[ports.Tensor]bool
	programs map[uint64]*boundProgram
	compiled uint64
}

type boundProgram struct {
	ports.Executable
	bindings ports.Bindings
}

// own turns a handle that this session did not make into no tensor, since the device may have others' too.
func (s *session) own(handle uint64) ports.Tensor {
	if !s.tensors[ports.Tensor(handle)] {
		return 0
	}
	return ports.Tensor(handle)
}

func (s *session) release() {
	for _, program := range s.programs {
		program.Close()
	}
	for tensor := range s.tensors {
		s.device.Free(tensor)
	}
}

func (s *session) do(ctx context.Context, message *wirev1.ComputeCall, reply *wirev1.ComputeReply) error {
	defer s.serving()()
	if opening := message.GetOpen() != nil; opening != (s.device == nil) {
		return errors.New("a session opens its device first, and once")
	}
	switch call := message.GetCall().(type) {
	case *wirev1.ComputeCall_Open_:
		return s.openDevice(call.Open, reply)
	case *wirev1.ComputeCall_Allocate_:
		tensor, err := s.device.Allocate(toInts(call.Allocate.GetShape()))
		if err == nil {
			s.tensors[tensor], reply.Handle = true, uint64(tensor)
		}
		return err
	case *wirev1.ComputeCall_Upload:
		return transfer(s, call.Upload, s.device.Upload)
	case *wirev1.ComputeCall_UploadBytes:
		return transfer(s, call.UploadBytes, s.device.UploadBytes)
	case *wirev1.ComputeCall_Download:
		return s.download(call.Download, reply)
	case *wirev1.ComputeCall_Free:
		s.device.Free(s.own(call.Free))
		delete(s.tensors, ports.Tensor(call.Free))
		return nil
	case *wirev1.ComputeCall_Compile:
		return s.compile(ctx, call.Compile, reply)
	case *wirev1.ComputeCall_Run_:
		return s.run(ctx, call.Run, reply)
	case *wirev1.ComputeCall_Close:
		if program := s.programs[call.Close]; program != nil {
			delete(s.programs, call.Close)
			program.Close()
		}
		return nil
	case *wirev1.ComputeCall_Profile:
		return s.profile(reply)
	}
	return errors.New("the device does not know the call: update Percept")
}

func (s *session) openDevice(call *wirev1.ComputeCall_Open, reply *wirev1.ComputeReply) error {
	device, err := s.open(ports.DeviceSettings{Precision: ports.Precision(call.GetPrecision()), Profile: call.GetProfile()})
	if err != nil {
		return err
	}
	d := device.Device()
	s.device, reply.Device = device, &wirev1.ComputeReply_Device{Name: d.Name, Kernels: d.Kernels, Threads: int64(d.Threads), Precision: string(d.Precision)}
	return nil
}

// transfer hands a call's data to the device's upload or download.
func transfer[T float32 | uint8](s *session, call *wirev1.ComputeCall_Transfer, move func(ports.Tensor, []T) error) (err error) {
	data := call.GetData()
	if call.GetShared() {
		if s.memory == nil {
			return errors.New("the two processes share no memory")
		}
		if data, err = s.memory.view(call.GetLength(), false); err != nil {
			return err
		}
	}
	return move(s.own(call.GetTensor()), reinterpret[T](data))
}

func checkInline(call *wirev1.ComputeCall_Transfer) error {
	if call.GetLength() > maxInlineBytes {
		return fmt.Errorf("without shared memory a tensor has at most %d bytes, not %d", maxInlineBytes, call.GetLength())
	}
	return nil
}

func (s *session) download(call *wirev1.ComputeCall_Transfer, reply *wirev1.ComputeReply) error {
	if !call.GetShared() {
		if err := checkInline(call); err != nil {
			return err
		}
		call.Data = make([]byte, call.GetLength())
		reply.Data = call.GetData()
	}
	return transfer(s, call, s.device.Download)
}

func (s *session) compile(ctx context.Context, message *wirev1.Program, reply *wirev1.ComputeReply) error {
	program, _, err := decodeGraph(message, nil, func(graph.Program) {})
	if err != nil {
		return fmt.Errorf("the client %w", err)
	}
	compiled, err := s.device.Compile(ctx, program)
	if err != nil {
		return err
	}
	s.compiled++
	s.programs[s.compiled] = &boundProgram{Executable: compiled}
	reply.Handle, reply.WorkingBytes = s.compiled, compiled.WorkingBytes()
	return nil
}

func (s *session) run(ctx context.Context, call *wirev1.ComputeCall_Run, reply *wirev1.ComputeReply) error {
	program := s.programs[call.GetProgram()]
	if program == nil {
		return errors.New("the program is closed")
	}
	rebind := func(bound *map[string]ports.Tensor, changed *wirev1.ComputeCall_Names) {
		if changed != nil {
			*bound = mapValues(changed.GetTensors(), s.own)
		}
	}
	rebind(&program.bindings.Inputs, call.GetInputs())
	rebind(&program.bindings.Variables, call.GetVariables())
	rebind(&program.bindings.Outputs, call.GetOutputs())
	err := program.Run(ctx, program.bindings)
	// A device may have split the batch to fit it.
	reply.WorkingBytes = program.WorkingBytes()
	return err
}

func (s *session) profile(reply *wirev1.ComputeReply) error {
	profiler, ok := s.device.(ports.Profiler)
	if !ok {
		return nil
	}
	kernels, err := profiler.Profile()
	reply.Profile = mapSlice(kernels, func(k ports.KernelTime) *wirev1.ComputeReply_KernelTime {
		return &wirev1.ComputeReply_KernelTime{Name: k.Name, Calls: int64(k.Calls), Seconds: k.Seconds}
	})
	return err
}
