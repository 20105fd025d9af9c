package runfolder

import (
	"encoding/json"
	"io"
	"os"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

// maxJSONBytes is far above the results of a run with 1,000 classes and 10,000 epochs.
const maxJSONBytes = 256 << 20

func writeJSON(path string, document any) error {
	encoded, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	return wholefile.WriteBytes(path, append(encoded, '\n'))
}

// readJSON refuses a document of another version.
func readJSON(path string, version int, document any) error {
	file, err := os.Open(path)
	if err != nil {
		return ports.BadInput("%w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxJSONBytes))
	var head struct{ Version int }
	if err == nil {
		err = json.Unmarshal(text, &head)
	}
	if err == nil && head.Version != version {
		return ports.BadInput("%q has version %d, but this program reads version %d", path, head.Version, version)
	}
	if err == nil {
		err = json.Unmarshal(text, document)
	}
	if err != nil {
		return ports.BadInput("%q is damaged, or is not Percept's: %w", path, err)
	}
	return nil
}
