package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// ComputeLink is the way to a device in another process.
type ComputeLink struct {
	Conn grpc.ClientConnInterface
	// Memory may be nil. It must last until the client is closed.
	Memory *SharedMemory
	// Explain is given each error of a session that has ended, and may add why it did.
	Explain func(error) error
}

// Compute implements ports.Compute and ports.Profiler over a link.
type Compute struct {
	link   ComputeLink
	device ports.Device
	stream wirev1.Compute_SessionClient
	end    context.CancelFunc

	// lock is held from filling the shared memory to reading the reply.
	lock  sync.Mutex
	ended error
}

var errClosed = errors.New("the device is closed")

// OpenCompute begins a session, which outlasts ctx.
func OpenCompute(ctx context.Context, link ComputeLink, settings ports.DeviceSettings) (*Compute, error) {
	lifetime, end := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, end)()
	c := &Compute{link: link, end: end}
	var err error
	if c.stream, err = wirev1.NewComputeClient(link.Conn).Session(lifetime, grpc.MaxCallRecvMsgSize(MaxRequestBytes)); err != nil {
		end()
		return nil, c.fail(err)
	}
	reply, err := c.call(ctx, &wirev1.ComputeCall{Call: &wirev1.ComputeCall_Open_{
		Open: &wirev1.ComputeCall_Open{Precision: string(settings.Precision), Profile: settings.Profile},
	}})
	if err != nil {
		end()
		return nil, err
	}
	d := reply.GetDevice()
	c.device = ports.Device{Name: d.GetName(), Kernels: d.GetKernels(), Threads: int(d.GetThreads()), Precision: ports.Precision(d.GetPrecision())}
	return c, nil
}

// Close ends the session and any call in progress.
func (c *Compute) Close() {
	c.end()
	c.lock.Lock()
	defer c.lock.Unlock()
	c.ended = errClosed
}

func (c *Compute) call(ctx context.Context, call *wirev1.ComputeCall) (*wirev1.ComputeReply, error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return c.exchange(ctx, call)
}

// exchange waits for the reply even if ctx is cancelled: only the server knows what was done.
func (c *Compute) exchange(ctx context.Context, call *wirev1.ComputeCall) (*wirev1.ComputeReply, error) {
	if c.ended != nil {
		return nil, c.ended
	}
	// After io.EOF, it is Recv that gives the cause.
	if err := c.stream.Send(call); err != nil && !errors.Is(err, io.EOF) {
		return nil, c.fail(err)
	}
	sent := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(sent)
		_ = c.stream.Send(&wirev1.ComputeCall{Call: &wirev1.ComputeCall_Cancel{Cancel: &wirev1.ComputeCall_Empty{}}})
	})
	reply, err := c.stream.Recv()
	if !stop() {
		// Sent any later, it would cancel the next call.
		<-sent
	}
	if err != nil {
		return nil, c.fail(err)
	}
	outcome := status.New(codes.Code(reply.GetCode()), reply.GetError())
	if outcome.Code() != codes.Canceled {
		// A run that failed half way must not pass for one that was cancelled.
		ctx = context.WithoutCancel(ctx)
	}
	return reply, decodeError(ctx, outcome)
}

func (c *Compute) fail(cause error) error {
	if outcome := status.Convert(cause); outcome.Code() == codes.Canceled {
		c.ended = errClosed
	} else {
		c.ended = c.link.Explain(fmt.Errorf("%w: %s", ErrBroken, outcome.Message()))
	}
	return c.ended
}

// Device implements ports.Compute.
func (c *Compute) Device() ports.Device { return c.device }

// Allocate implements ports.Compute.
func (c *Compute) Allocate(shape graph.Shape) (ports.Tensor, error) {
	reply, err := c.call(context.Background(), &wirev1.ComputeCall{Call: &wirev1.ComputeCall_Allocate_{Allocate: &wirev1.ComputeCall_Allocate{Shape: toInt64s(shape)}}})
	return ports.Tensor(reply.GetHandle()), err
}

// Upload implements ports.Compute.
func (c *Compute) Upload(tensor ports.Tensor, values []float32) error {
	transfer := &wirev1.ComputeCall_Transfer{Tensor: uint64(tensor)}
	return c.upload(&wirev1.ComputeCall{Call: &wirev1.ComputeCall_Upload{Upload: transfer}}, transfer, reinterpret[uint8](values))
}

// UploadBytes implements ports.Compute.
func (c *Compute) UploadBytes(tensor ports.Tensor, values []uint8) error {
	transfer := &wirev1.ComputeCall_Transfer{Tensor: uint64(tensor)}
	return c.upload(&wirev1.ComputeCall{Call: &wirev1.ComputeCall_UploadBytes{UploadBytes: transfer}}, transfer, values)
}

func (c *Compute) upload(call *wirev1.ComputeCall, transfer *wirev1.ComputeCall_Transfer, data []byte) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	shared, err := c.route(transfer, len(data))
	if err != nil {
		return err
	}
	if copy(shared, data); !transfer.GetShared() {
		transfer.Data = data
	}
	_, err = c.exchange(context.Background(), call)
	return err
}

// Download implements ports.Compute.
func (c *Compute) Download(tensor ports.Tensor, values []float32) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	transfer, into := &wirev1.ComputeCall_Transfer{Tensor: uint64(tensor)}, reinterpret[uint8](values)
	data, err := c.route(transfer, len(into))
	if err != nil {
		return err
	}
	reply, err := c.exchange(context.Background(), &wirev1.ComputeCall{Call: &wirev1.ComputeCall_Download{Download: transfer}})
	if err != nil {
		return err
	}
	if !transfer.GetShared() {
		data = reply.GetData()
	}
	if len(data) != len(into) {
		return fmt.Errorf("the device sent %d bytes, not %d", len(data), len(into))
	}
	copy(into, data)
	return nil
}

// route decides how the data cross, and returns their place in the shared memory if they have one.
func (c *Compute) route(transfer *wirev1.ComputeCall_Transfer, length int) ([]byte, error) {
	if c.ended != nil {
		return nil, c.ended
	}
	if transfer.Length, transfer.Shared = uint64(length), c.link.Memory != nil; transfer.GetShared() {
		return c.link.Memory.view(transfer.GetLength(), true)
	}
	return nil, checkInline(transfer)
}

// Free implements ports.Compute.
func (c *Compute) Free(tensor ports.Tensor) {
	_, _ = c.call(context.Background(), &wirev1.ComputeCall{Call: &wirev1.ComputeCall_Free{Free: uint64(tensor)}})
}

// Profile implements ports.Profiler. It is empty if the device keeps none.
func (c *Compute) Profile() ([]ports.KernelTime, error) {
	reply, err := c.call(context.Background(), &wirev1.ComputeCall{Call: &wirev1.ComputeCall_Profile{Profile: &wirev1.ComputeCall_Empty{}}})
	return mapSlice(reply.GetProfile(), func(k *wirev1.ComputeReply_KernelTime) ports.KernelTime {
		return ports.KernelTime{Name: k.GetName(), Calls: int(k.GetCalls()), Seconds: k.GetSeconds()}
	}), err
}

// Compile implements ports.Compute.
func (c *Compute) Compile(ctx context.Context, program graph.Program) (ports.Executable, error) {
	message, _ := encodeProgram(program, nil)
	reply, err := c.call(ctx, &wirev1.ComputeCall{Call: &wirev1.ComputeCall_Compile{Compile: message}})
	if err != nil {
		return nil, err
	}
	return &executable{compute: c, handle: reply.GetHandle(), workingBytes: reply.GetWorkingBytes()}, nil
}

type executable struct {
	compute      *Compute
	handle       uint64
	workingBytes int64
	// sent is a copy of the bindings that the server has.
	sent ports.Bindings
}

func (e *executable) Run(ctx context.Context, tensors ports.Bindings) error {
	e.compute.lock.Lock()
	defer e.compute.lock.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	reply, err := e.compute.exchange(ctx, &wirev1.ComputeCall{Call: &wirev1.ComputeCall_Run_{Run: &wirev1.ComputeCall_Run{
		Program:   e.handle,
		Inputs:    encodeChanged(tensors.Inputs, &e.sent.Inputs),
		Variables: encodeChanged(tensors.Variables, &e.sent.Variables),
		Outputs:   encodeChanged(tensors.Outputs, &e.sent.Outputs),
	}}})
	if err == nil {
		e.workingBytes = reply.GetWorkingBytes()
	}
	return err
}

func encodeChanged(tensors map[string]ports.Tensor, sent *map[string]ports.Tensor) *wirev1.ComputeCall_Names {
	if maps.Equal(tensors, *sent) {
		return nil
	}
	*sent = maps.Clone(tensors)
	return &wirev1.ComputeCall_Names{Tensors: mapValues(tensors, func(tensor ports.Tensor) uint64 { return uint64(tensor) })}
}

func (e *executable) WorkingBytes() int64 {
	e.compute.lock.Lock()
	defer e.compute.lock.Unlock()
	return e.workingBytes
}

func (e *executable) Close() {
	_, _ = e.compute.call(context.Background(), &wirev1.ComputeCall{Call: &wirev1.ComputeCall_Close{Close: e.handle}})
}
