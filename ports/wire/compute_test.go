package wire

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/proto"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/computetest"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// served is a session in this process, without shared memory.
type served struct {
	*Compute
	server *grpc.Server
	// lastCall is the size of the last call but a cancellation.
	lastCall int
}

type measuredStream struct {
	grpc.ClientStream
	size *int
}

func (s measuredStream) SendMsg(message any) error {
	if call := message.(*wirev1.ComputeCall); call.GetCancel() == nil {
		*s.size = proto.Size(call)
	}
	return s.ClientStream.SendMsg(message)
}

// connect serves in memory until the test ends.
func connect(t *testing.T, server *grpc.Server, options ...grpc.DialOption) *grpc.ClientConn {
	listener := bufconn.Listen(1 << 20)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	conn, err := grpc.NewClient("passthrough:memory", append(options,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func serveCompute(t *testing.T, device ports.Compute) *served {
	s := &served{server: grpc.NewServer(grpc.MaxRecvMsgSize(MaxRequestBytes), grpc.WaitForHandlers(true))}
	RegisterCompute(s.server, func(ports.DeviceSettings) (ports.Compute, error) { return device, nil }, nil)
	conn := connect(t, s.server,
		grpc.WithStreamInterceptor(func(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
			stream, err := open(ctx, desc, conn, method, options...)
			return measuredStream{stream, &s.lastCall}, err
		}))
	var err error
	if s.Compute, err = OpenCompute(t.Context(), ComputeLink{Conn: conn, Explain: func(err error) error { return err }}, ports.DeviceSettings{}); err != nil {
		t.Fatal(err)
	}
	return s
}

func newCPU(t *testing.T) *cpu.Device {
	device, err := cpu.New(cpu.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(device.Close)
	return device
}

func counters(count int) (graph.Program, map[string][]float64) {
	g, program, values := graph.New(), graph.Program{Updates: map[string]*graph.Node{}}, map[string][]float64{}
	for i := range count {
		name := fmt.Sprint("counter", i)
		program.Updates[name], values[name] = g.Parameter(name, graph.Init{}, 1).Shift(1), []float64{float64(i)}
	}
	return program, values
}

func TestArraysCrossInsideMessages(t *testing.T) {
	device := serveCompute(t, newCPU(t))
	bytes := slices.Repeat([]uint8{0, 7, 255}, 1<<19)
	tensor, err := device.Allocate(graph.Shape{len(bytes)})
	values, again := make([]float32, len(bytes)), make([]float32, len(bytes))
	if err = errors.Join(err, device.UploadBytes(tensor, bytes), device.Download(tensor, values)); err != nil {
		t.Fatal(err)
	}
	values[0] = -0.5
	if err := errors.Join(device.Upload(tensor, values), device.Download(tensor, again)); err != nil || !slices.Equal(values, again) || again[len(again)-1] != 255 {
		t.Errorf("got %v ... %v, %v", again[:3], again[len(again)-3:], err)
	}
}

func TestBindingsCrossOnlyWhenTheyChange(t *testing.T) {
	device := serveCompute(t, newCPU(t))
	program, values := counters(700)
	s := computetest.Start(t, device, program, values)
	s.Run()
	if s.Run(); device.lastCall > 8 {
		t.Errorf("a second run sent %d bytes", device.lastCall)
	}
	// The caller's map changes in place, and first in a run that is never sent.
	other, _ := device.Allocate(graph.Shape{1})
	s.Bindings.Variables["counter5"] = other
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_ = s.Executable.Run(cancelled, s.Bindings)
	s.Run()
	if got := []float32{s.Read("counter5")[0], s.Read("counter6")[0]}; !slices.Equal(got, []float32{1, 9}) {
		t.Errorf("after rebinding, the counters are %v", got)
	}
	if err := s.Executable.Run(t.Context(), ports.Bindings{}); err == nil {
		t.Error("a run with no bindings used the last ones")
	}
}

// scripted is a device whose runs do as the test says.
type scripted struct {
	ports.Compute
	ports.Executable
	run func(context.Context) error
}

func (s *scripted) Compile(ctx context.Context, program graph.Program) (_ ports.Executable, err error) {
	s.Executable, err = s.Compute.Compile(ctx, program)
	return s, err
}

func (s *scripted) Run(ctx context.Context, _ ports.Bindings) error { return s.run(ctx) }

func TestACancelledRunReportsWhatTheDeviceDid(t *testing.T) {
	script, outcomes := &scripted{Compute: newCPU(t)}, make(chan error, 1)
	cancels := make(chan context.CancelFunc, 1)
	script.run = func(ctx context.Context) error {
		(<-cancels)()
		<-ctx.Done()
		return <-outcomes
	}
	program, values := counters(1)
	s := computetest.Start(t, serveCompute(t, script), program, values)
	for _, want := range []error{nil, context.Canceled, ports.BadInput("a batch of 20 would fit"), errors.New("broke half way")} {
		ctx, cancel := context.WithCancel(t.Context())
		cancels <- cancel
		outcomes <- want
		got := s.Executable.Run(ctx, s.Bindings)
		if fmt.Sprint(got) != fmt.Sprint(want) || ports.IsBadInput(got) != ports.IsBadInput(want) || errors.Is(got, context.Canceled) != errors.Is(want, context.Canceled) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}

func TestRunsCancelledAtAnyMomentAreCountedRight(t *testing.T) {
	program, values := counters(1)
	s, whole := computetest.Start(t, serveCompute(t, newCPU(t)), program, values), 0
	for range 1000 {
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		if err := s.Executable.Run(ctx, s.Bindings); err == nil {
			whole++
		} else if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		s.Run()
	}
	if got := s.Read("counter0")[0]; got != float32(1000+whole) {
		t.Errorf("%v runs took effect, and %d said so", got, 1000+whole)
	}
}

func TestASessionSurvivesBadCallsAndTidiesUp(t *testing.T) {
	local := newCPU(t)
	device := serveCompute(t, local)
	tensor, _ := device.Allocate(graph.Shape{2})
	for want, call := range map[string]*wirev1.ComputeCall{
		"does not know":     {},
		"first, and once":   {Call: &wirev1.ComputeCall_Open_{Open: &wirev1.ComputeCall_Open{}}},
		"an axis is empty":  {Call: &wirev1.ComputeCall_Allocate_{Allocate: &wirev1.ComputeCall_Allocate{Shape: []int64{-1}}}},
		"share no memory":   {Call: &wirev1.ComputeCall_Upload{Upload: &wirev1.ComputeCall_Transfer{Shared: true}}},
		"at most":           {Call: &wirev1.ComputeCall_Download{Download: &wirev1.ComputeCall_Transfer{Length: 1 << 63}}},
		"invalid graph":     {Call: &wirev1.ComputeCall_Compile{Compile: &wirev1.Program{Outputs: map[string]uint32{"y": 3}}}},
		"program is closed": {Call: &wirev1.ComputeCall_Run_{Run: &wirev1.ComputeCall_Run{Program: 9}}},
	} {
		if _, err := device.call(t.Context(), call); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	values := make([]float32, 2)
	if err := device.Download(tensor, values); err != nil {
		t.Fatal(err)
	}
	device.Close()
	device.server.Stop()
	if err := device.Download(tensor, values); !errors.Is(err, errClosed) || local.Download(tensor, values) == nil {
		t.Errorf("the tensor outlasted its session: %v", err)
	}
}
