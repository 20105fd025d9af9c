package reconstruct

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// PinPictures holds a run to some pictures' pixels and names, wherever their folder is.
func PinPictures(ctx context.Context, ledger ports.Ledger, as string, pictures features.Pictures, progress ports.Progress) error {
	task := progress.Start("Reading pictures", len(pictures.Names))
	defer task.End()
	var advancing sync.Mutex
	sums, all := make([][sha256.Size]byte, len(pictures.Names)), sha256.New()
	err := EachPicture(ctx, pictures, func(index int, p picture.Picture) {
		sums[index] = digest(p.Width, p.Pixels)
		advancing.Lock()
		defer advancing.Unlock()
		task.Advance(1)
	})
	if err != nil {
		return err
	}
	for i, name := range pictures.Names {
		_, _ = fmt.Fprintf(all, "%q %x\n", filepath.Base(name), sums[i])
	}
	return ledger.Pin(map[string]string{as: hex.EncodeToString(all.Sum(nil))})
}

// PinNetwork holds a run to a network's weights, and to how it is shown pictures.
func PinNetwork(ledger ports.Ledger, as string, network ports.Network) error {
	traits := network.Traits()
	about := fmt.Sprintln(traits.Name, traits.Options, traits.Input, traits.Digest)
	if m, isModel := network.(*model.Model); isModel {
		return pinArrays(ledger, as, about, m.Names(), inOnePiece(m.View))
	}
	if err := pinArrays(ledger, as, about, nil, nil); err != nil {
		return err
	}
	return ledger.Pin(traits.CodeChecksums(as))
}

// PinWeights holds a run to a generator's weights, and to all that is stored with them. There may be none.
func PinWeights(ledger ports.Ledger, as string, weights ports.TrainedGenerator) error {
	tensors := weights.Tensors
	if tensors == nil {
		tensors = model.InMemory{}
	}
	weights.Tensors = nil
	scan := inOnePiece(tensors.Tensor)
	if scanner, ok := tensors.(ports.TensorScanner); ok {
		scan = scanner.Scan
	}
	return pinArrays(ledger, as, fmt.Sprint(weights), slices.Sorted(maps.Keys(tensors.Shapes())), scan)
}

type scanFunc func(name string, take func(piece []float32)) error

func inOnePiece(get func(name string) (ports.Array, error)) scanFunc {
	return func(name string, take func([]float32)) error {
		array, err := get(name)
		take(array.Values)
		return err
	}
}

func pinArrays(ledger ports.Ledger, as, about string, names []string, scan scanFunc) error {
	sums := make([][]byte, len(names))
	err := parallel.Each(context.Background(), len(names), func(i int) error {
		sum := sha256.New()
		err := scan(names[i], func(piece []float32) { _, _ = sum.Write(ports.Array{Values: piece}.Bytes()) })
		sums[i] = sum.Sum(nil)
		return err
	})
	if err != nil {
		return err
	}
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, about, names, sums)
	return ledger.Pin(map[string]string{as: hex.EncodeToString(sum.Sum(nil))})
}
