package weightsfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/percept-vision/percept/ports"
)

func checkVersion(text string, newest int) error {
	if version, err := strconv.Atoi(text); err != nil || version < 1 {
		return fmt.Errorf("its format version is %q, which is no version", text)
	} else if version > newest {
		return fmt.Errorf("its format version is %d, and this program reads up to %d: update Percept", version, newest)
	}
	return nil
}

// decodeMetadata gives all of the weights but their tensors. Numbers among the options are float64.
func decodeMetadata(metadata map[string]string) (ports.Weights, error) {
	if err := checkVersion(metadata[keyVersion], Version); err != nil {
		return ports.Weights{}, err
	}
	weights := ports.Weights{Backbone: metadata[keyBackbone]}
	for _, field := range []struct {
		key   string
		value any
	}{{keyOptions, &weights.Options}, {keyInput, &weights.Input}, {keyClasses, &weights.Classes}} {
		if err := json.Unmarshal([]byte(metadata[field.key]), field.value); err != nil {
			return ports.Weights{}, fmt.Errorf("its metadata %s is missing or damaged (%w)", field.key, err)
		}
	}
	if weights.Backbone == "" || len(weights.Classes) == 0 {
		return ports.Weights{}, errors.New("its metadata names no backbone or no classes")
	}
	return weights, weights.Input.Check()
}
