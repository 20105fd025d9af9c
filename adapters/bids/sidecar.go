package bids

import (
	"encoding/json"

	"github.com/percept-vision/percept/ports"
)

// RepetitionTime is that of the first sidecar that states one, in seconds. Without any, it is 0.
func RepetitionTime(sidecars []string) (seconds float64, file string, err error) {
	for _, file := range sidecars {
		text, err := readText(file)
		if err != nil {
			return 0, "", err
		}
		var sidecar struct{ RepetitionTime float64 }
		if err := json.Unmarshal([]byte(text), &sidecar); err != nil {
			return 0, "", ports.BadInput("cannot read the sidecar %q: %w", file, err)
		}
		if sidecar.RepetitionTime != 0 {
			return sidecar.RepetitionTime, file, nil
		}
	}
	return 0, "", nil
}
