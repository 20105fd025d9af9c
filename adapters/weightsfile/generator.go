package weightsfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/tensorfile"
)

// GeneratorVersion is that of a generator's metadata.
const GeneratorVersion = 1

const keyGeneratorVersion, keyGenerator = "percept.generator.version", "percept.generator"

// WriteGenerator saves a generator's weights, as Write does a backbone's.
func WriteGenerator(path string, trained ports.TrainedGenerator) error {
	about, err := json.Marshal(trained)
	if err != nil {
		return err
	}
	tensors := map[string]ports.Array{}
	for name := range trained.Tensors.Shapes() {
		if tensors[name], err = trained.Tensors.Tensor(name); err != nil {
			return err
		}
	}
	metadata := map[string]string{"format": "pt", keyGeneratorVersion: strconv.Itoa(GeneratorVersion), keyGenerator: string(about)}
	if err := wholefile.Write(path, func(file io.Writer) error { return serialize(file, metadata, tensors) }); err != nil {
		return fmt.Errorf("cannot save the weights as %q: %w", path, err)
	}
	return nil
}

// OpenGenerator opens Percept's own file or another program's checkpoint. The tensors can be read until it is closed.
func OpenGenerator(path string) (trained ports.TrainedGenerator, closeFile func(), err error) {
	file, err := tensorfile.Open(path)
	if err != nil {
		return trained, nil, err
	}
	if trained, err = decodeGenerator(file.Metadata); err != nil {
		file.Close()
		return trained, nil, ports.BadInput("cannot read the generator %q: %w", path, err)
	}
	trained.Tensors = file
	return trained, file.Close, nil
}

func decodeGenerator(metadata map[string]string) (trained ports.TrainedGenerator, err error) {
	if backbone, found := metadata[keyBackbone]; found {
		return trained, fmt.Errorf("it holds the weights of the backbone %s", backbone)
	}
	version, own := metadata[keyGeneratorVersion]
	if !own {
		return trained, nil
	}
	if err := checkVersion(version, GeneratorVersion); err != nil {
		return trained, err
	}
	if err := json.Unmarshal([]byte(metadata[keyGenerator]), &trained); err != nil {
		return trained, fmt.Errorf("its metadata %s is missing or damaged (%w)", keyGenerator, err)
	}
	if trained.Generator == "" || trained.Layer.Name == "" || graph.Shape(trained.Layer.Shape).Check() != nil {
		return trained, errors.New("its metadata names no generator or no layer")
	}
	return trained, nil
}
