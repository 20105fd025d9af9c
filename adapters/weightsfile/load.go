package weightsfile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/percept-vision/percept/adapters/hub"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/tensorfile"
)

// Request names weights, and says what they do not say themselves.
type Request struct {
	// Weights is a file, or a name for which IsName holds.
	Weights string
	// Spec replaces what the weights say, wherever it is not empty. A foreign file needs its Backbone.
	model.Spec
	// DataClasses name the classes if nothing else does, and if there are as many.
	DataClasses []string
	// Downloading is told of each download as it starts.
	Downloading func(url string)
}

// Load makes a model of Percept's own file or shipped weights, of another program's checkpoint, or of a model on Hugging
// Face. The notes are sentences for the user, on what had to be assumed.
func Load(ctx context.Context, compute ports.Compute, plugins ports.Plugins, request Request) (m *model.Model, notes []string, err error) {
	// stated is what the weights say of themselves.
	file, stated, err := open(ctx, plugins, request)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	_, own := file.Metadata[keyVersion]
	if own {
		if stated, err = decodeMetadata(file.Metadata); err != nil {
			return nil, nil, ports.BadInput("cannot read the weights %q: %w", request.Weights, err)
		}
	}
	spec, err := request.complete(stated)
	if err != nil {
		return nil, nil, err
	}
	if m, err = model.Open(ctx, compute, plugins, spec, file); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", request.Weights, err)
	}
	if err := checkInput(request, stated.Input, m.Input()); err != nil {
		m.Close()
		return nil, nil, err
	}
	if !own {
		notes = append(notes, preparationNote(spec, m.Input()))
	}
	if len(spec.Classes) == 0 {
		notes = append(notes, nameClasses(m, request.DataClasses))
	}
	return m, notes, nil
}

// IsName tells weights that ship with the program, or are on the hub, from a path.
func IsName(weights string) bool { return IsShipped(weights) || hub.IsName(weights) }

func open(ctx context.Context, plugins ports.Plugins, request Request) (file *tensorfile.File, stated ports.Weights, err error) {
	path := request.Weights
	switch {
	case IsShipped(path):
		file, err = openShipped(path)
		return file, stated, err
	case hub.IsName(path):
		path, stated, err = fromHub(ctx, plugins, request)
	case missing(path) && hub.CouldBeName(path):
		err = ports.BadInput("cannot read the weights: there is no file %q. For the model on Hugging Face, write %s%[1]s", path, hub.Prefix)
	case missing(path) && filepath.Ext(path) == "":
		err = ports.BadInput("cannot read the weights: there is no file %q. The weights that ship with the program are %s", path, strings.Join(ShippedNames(), " and "))
	}
	if err == nil {
		file, err = tensorfile.Open(path)
	}
	return file, stated, err
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return os.IsNotExist(err)
}

func (r Request) complete(stated ports.Weights) (model.Spec, error) {
	spec := model.Spec{
		Backbone: cmp.Or(stated.Backbone, r.Backbone), Options: ports.Options{},
		Classes: given(r.Classes, stated.Classes), Mean: given(r.Mean, stated.Input.Mean), Deviation: given(r.Deviation, stated.Input.Deviation),
	}
	maps.Copy(spec.Options, stated.Options)
	maps.Copy(spec.Options, r.Options)
	if spec.Backbone == "" {
		return spec, ports.BadInput("the weights %q have no Percept metadata to name their backbone: name it with --backbone. `percept plugins list` has the names", r.Weights)
	}
	if r.Backbone != "" && r.Backbone != spec.Backbone {
		return spec, ports.BadInput("the weights %q are for the backbone %q, not %q", r.Weights, spec.Backbone, r.Backbone)
	}
	return spec, nil
}

func given[T any](requested, stated []T) []T {
	if len(requested) > 0 {
		return requested
	}
	return stated
}

const sizeOption = "size"

func checkInput(request Request, stated, actual picture.Preparation) error {
	if stated.Size == 0 || stated.Channels == actual.Channels && (stated.Size == actual.Size || request.Options[sizeOption] != nil) {
		return nil
	}
	return ports.BadInput("the weights %q are for input of size %d with %d channels, but their backbone takes size %d with %d",
		request.Weights, stated.Size, stated.Channels, actual.Size, actual.Channels)
}
