package decoderfile

import (
	"encoding/binary"
	"hash/crc32"
	"testing"

	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzDecoder gives its header and block their right checksums, and takes the rest as it is.
func FuzzDecoder(f *testing.F) {
	record := func(file, content []byte) []byte {
		return append(order.AppendUint32(order.AppendUint64(file, uint64(len(content))), crc32.ChecksumIEEE(content)), content...)
	}
	sparse, _ := binary.Append(nil, order, []uint32{2, 2, 2, 0, 1, 7, 7, 0, 0, 0, 0})
	dense, _ := binary.Append(nil, order, []uint32{0, 2, 1, 7, 7, 0, 0})
	f.Add([]byte(`{"voxels":2,"shape":[3,1],"columns":[4,5],"site":{"places":[0,1],"among":9,"positions":[[1,2,3],[1,2,4]]},"stimuli":["a"]}`), sparse, record(nil, dense))
	f.Add([]byte(`{"voxels":2,"shape":[1]}`), dense, []byte{})
	f.Fuzz(func(t *testing.T, header, block, rest []byte) {
		fuzzing.Frugal(t, 64)
		file := append(record(record(order.AppendUint32([]byte(magic), version), header), block), rest...)
		path := fuzzing.Save(t, t.TempDir(), "trial.decoder", file)
		decoder, err := Files{}.OpenDecoder(t.Context(), path)
		if fuzzing.Refused(t, err, path) {
			return
		}
		count := 0
		for units, err := range decoder.Blocks {
			if fuzzing.Refused(t, err, path) {
				return
			}
			voxels, weights := units.Unit(units.Len() - 1)
			if count += units.Len(); voxels == nil && len(weights) != decoder.Voxels {
				t.Fatalf("a unit has %d weights for %d voxels", len(weights), decoder.Voxels)
			}
		}
		if count != decoder.Units() {
			t.Fatalf("%d units of the shape %v", count, decoder.Shape)
		}
	})
}
