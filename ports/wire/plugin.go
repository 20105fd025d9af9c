package wire

import (
	"context"
	"fmt"
	"math"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

const maxOptions = 1000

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
	if len(message.GetOptions()) > maxOptions {
		return ports.Manifest{}, fmt.Errorf("it declares over %d options", maxOptions)
	}
	manifest := ports.Manifest{
		Kind: ports.Kind(Plain(message.GetKind(), longestName)), Name: Plain(message.GetName(), longestName), Version: Plain(message.GetVersion(), longestName),
		Summary: Plain(message.GetSummary(), longestText), Computes: message.GetComputes(), Options: make([]ports.Option, len(message.GetOptions())),
	}
	for i, declared := range message.GetOptions() {
		option := ports.Option{Name: declared.GetName(), Type: declared.GetType(), Help: Plain(declared.GetHelp(), longestText)}
		if option.Name != Plain(option.Name, longestName) {
			return ports.Manifest{}, fmt.Errorf("no one could type the name of its option %.100q", option.Name)
		}
		if option.Default, err = decodeValue(option, declared.GetDefault()); err != nil {
			return ports.Manifest{}, err
		}
		manifest.Options[i] = option
	}
	return manifest, nil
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
		if resolved[option.Name], err = decodeValue(option, response.GetOptions().GetFields()[option.Name]); err != nil {
			return nil, err
		}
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

func decodeValue(option ports.Option, value *structpb.Value) (any, error) {
	// NaN and infinity come as text.
	decoded := value.AsInterface()
	number, isNumber := decoded.(float64)
	var fits bool
	switch option.Type {
	case "int":
		decoded, fits = int(number), isNumber && number == math.Trunc(number) && math.Abs(number) <= 1<<53
	case "float":
		fits = isNumber
	case "bool":
		_, fits = decoded.(bool)
	case "string", ports.OptionPath:
		_, fits = value.GetKind().(*structpb.Value_StringValue)
	default:
		return nil, fmt.Errorf("its option %q has the type %.40q, which this Percept does not know: update Percept, or use int, float, bool, string or path", option.Name, option.Type)
	}
	if !fits {
		return nil, fmt.Errorf("it gives its option %q, of type %s, the value %.100q", option.Name, option.Type, fmt.Sprint(value.AsInterface()))
	}
	return decoded, nil
}
