package wire

import (
	"context"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

type pluginServer struct {
	wirev1.UnimplementedPluginServer
	plugin ports.Plugin
	broker *plugin.GRPCBroker
}

// ServePluginIfAsked returns at once unless a host started this process to serve that plugin. Else
// it serves it, and ends the process when the host ends.
func ServePluginIfAsked(served ports.Plugin) {
	manifest := served.Manifest()
	serveIfAsked(string(manifest.Kind), manifest.Name, func(server grpc.ServiceRegistrar, broker *plugin.GRPCBroker) {
		wirev1.RegisterPluginServer(server, pluginServer{plugin: served, broker: broker})
		kinds[manifest.Kind](server, served)
	})
}

func (s pluginServer) Describe(context.Context, *wirev1.DescribeRequest) (*wirev1.Manifest, error) {
	manifest := s.plugin.Manifest()
	message := &wirev1.Manifest{Kind: string(manifest.Kind), Name: manifest.Name, Version: manifest.Version, Summary: manifest.Summary}
	_, message.Computes = s.plugin.(ports.ComputeUser)
	for _, option := range manifest.Options {
		value, err := structpb.NewValue(option.Default)
		if err != nil {
			return nil, err
		}
		message.Options = append(message.Options, &wirev1.Option{Name: option.Name, Type: option.Type, Default: value, Help: option.Help})
	}
	return message, nil
}

func (s pluginServer) Resolve(_ context.Context, request *wirev1.ResolveRequest) (*wirev1.ResolveResponse, error) {
	resolved, err := s.plugin.Resolve(request.GetOptions().AsMap())
	if err != nil {
		return nil, err
	}
	options, err := encodeOptions(resolved)
	return &wirev1.ResolveResponse{Options: options}, err
}

// Describe asks a plugin for its manifest.
func Describe(ctx context.Context, conn grpc.ClientConnInterface) (ports.Manifest, error) {
	message, err := wirev1.NewPluginClient(conn).Describe(ctx, &wirev1.DescribeRequest{})
	if err != nil {
		return ports.Manifest{}, err
	}
	return ports.Manifest{
		Kind: ports.Kind(message.GetKind()), Name: message.GetName(), Version: message.GetVersion(), Summary: message.GetSummary(),
		Computes: message.GetComputes(),
		Options: mapSlice(message.GetOptions(), func(o *wirev1.Option) ports.Option {
			return ports.Option{Name: o.GetName(), Type: o.GetType(), Default: decodeValue(o.GetType(), o.GetDefault()), Help: o.GetHelp()}
		}),
	}, nil
}

// Resolve has a plugin check options. The result has a value of the declared type for each option
// of the manifest.
func Resolve(ctx context.Context, conn grpc.ClientConnInterface, manifest ports.Manifest, given ports.Options) (ports.Options, error) {
	options, err := encodeOptions(given)
	if err != nil {
		return nil, err
	}
	response, err := wirev1.NewPluginClient(conn).Resolve(ctx, &wirev1.ResolveRequest{Options: options})
	if err != nil {
		return nil, err
	}
	resolved := ports.Options{}
	for _, option := range manifest.Options {
		resolved[option.Name] = decodeValue(option.Type, response.GetOptions().GetFields()[option.Name])
	}
	return resolved, nil
}

func encodeOptions(options ports.Options) (*structpb.Struct, error) {
	message := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	for name, given := range options {
		value, err := structpb.NewValue(given)
		if err != nil {
			return nil, ports.BadInput("option %q must be a number, text, true or false, not %T", name, given)
		}
		message.Fields[name] = value
	}
	return message, nil
}

func decodeValue(declaredType string, value *structpb.Value) any {
	if declaredType == "int" {
		return int(value.GetNumberValue())
	}
	return value.AsInterface()
}
