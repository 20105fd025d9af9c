package wire

import (
	"context"
	"errors"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// Lend gives a plugin whose manifest asks for it a session on the host's device, through go-plugin's
// broker. The broker's socket is needed only until Lend returns. Once the plugin has ended and its
// client is closed, wait returns when the session's tensors and programs are freed. It is valid
// even after an error. Serving is called as each of the plugin's calls is taken up.
func Lend(ctx context.Context, client *plugin.GRPCClient, device ports.Compute, memory *SharedMemory, serving func() (end func())) (wait func(), err error) {
	dispensed, err := client.Dispense(serviceName)
	if err != nil {
		return func() {}, err
	}
	broker, ended := dispensed.(*plugin.GRPCBroker), make(chan struct{})
	id := broker.NextId()
	go func() {
		defer close(ended)
		broker.AcceptAndServe(id, func(options []grpc.ServerOption) *grpc.Server {
			server := grpc.NewServer(append(options, grpc.MaxRecvMsgSize(MaxRequestBytes), grpc.ForceServerCodecV2(newCodec()))...)
			open := func(ports.DeviceSettings) (ports.Compute, error) { return device, nil }
			wirev1.RegisterComputeServer(server, computeServer{open: open, memory: memory, serving: serving})
			return server
		})
	}()
	_, err = wirev1.NewPluginClient(client.Conn).UseCompute(ctx, &wirev1.UseComputeRequest{BrokerId: id})
	return func() { <-ended }, err
}

// UseCompute is the plugin's side of Lend. The session lasts as long as the process.
func (s pluginServer) UseCompute(ctx context.Context, request *wirev1.UseComputeRequest) (*wirev1.UseComputeResponse, error) {
	user, ok := s.plugin.(ports.ComputeUser)
	if !ok {
		return nil, errors.New("the plugin does not compute")
	}
	conn, err := s.broker.Dial(request.GetBrokerId())
	if err != nil {
		return nil, err
	}
	device, err := OpenCompute(ctx, ComputeLink{Conn: conn, Memory: inheritedMemory(computeFile), Explain: func(err error) error { return err }}, ports.DeviceSettings{})
	if err != nil {
		return nil, err
	}
	user.UseCompute(device)
	return &wirev1.UseComputeResponse{}, nil
}
