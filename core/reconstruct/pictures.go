package reconstruct

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/parallel"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Some is the pictures at some indices.
func Some(pictures features.Pictures, indices []int) features.Pictures {
	return features.Pictures{Names: lists.Pick(pictures.Names, indices), Read: func(i int) (picture.Picture, error) { return pictures.Read(indices[i]) }}
}

// Unlike finds the pictures that are not among the unwanted ones, whatever their names: those that
// differ in size or in a grey level, also once transposed, as MATLAB stores pictures. It also counts the unwanted pictures that it never met.
func Unlike(ctx context.Context, pictures, unwanted features.Pictures) (kept []int, absent int, err error) {
	theirs, err := digests(ctx, unwanted)
	if err != nil {
		return nil, 0, err
	}
	ours, err := digests(ctx, pictures)
	if err != nil {
		return nil, 0, err
	}
	met := map[[sha256.Size]byte]bool{}
	for _, sum := range theirs {
		met[sum] = false
	}
	for i, sum := range ours {
		if _, found := met[sum]; found {
			met[sum] = true
		} else {
			kept = append(kept, i)
		}
	}
	for _, sum := range theirs {
		if !met[sum] {
			absent++
		}
	}
	return kept, absent, nil
}

func digests(ctx context.Context, pictures features.Pictures) ([][sha256.Size]byte, error) {
	sums := make([][sha256.Size]byte, len(pictures.Names))
	return sums, EachPicture(ctx, pictures, func(index int, p picture.Picture) {
		p = p.Grey()
		a, b := digest(p.Width, p.Pixels), digest(p.Height, p.Transposed().Pixels)
		if sums[index] = a; bytes.Compare(b[:], a[:]) < 0 {
			sums[index] = b
		}
	})
}

func digest(width int, pixels []uint8) [sha256.Size]byte {
	return sha256.Sum256(append(fmt.Appendf(nil, "%d ", width), pixels...))
}

// RowPictures reads each sample as a grey picture: [H, W], or a flattened square. Its levels run
// from 0 to 255 or, if none in any sample is above 1, from 0 to 1.
func RowPictures(ctx context.Context, rows ports.Features) ([]picture.Picture, error) {
	layout := rows.Layout()
	shape := axes(layout.Shape)
	if side := int(math.Sqrt(float64(layout.Units()))); len(shape) == 1 && side*side == layout.Units() {
		shape = []int{side, side}
	}
	if len(shape) != 2 || layout.Samples == 0 {
		return nil, ports.BadInput("samples of shape %v are not grey pictures", layout.Shape)
	}
	all, err := readRows(ctx, rows, lists.Sequence(layout.Samples))
	if err != nil {
		return nil, err
	}
	scale, highest := float32(1), slices.Max(all.Values)
	if lowest := slices.Min(all.Values); lowest < 0 || highest > 255 {
		return nil, ports.BadInput("levels from %g to %g are not those of pictures", lowest, highest)
	} else if highest <= 1 {
		scale = 255
	}
	pictures := make([]picture.Picture, layout.Samples)
	for sample := range pictures {
		pictures[sample] = picture.New(shape[1], shape[0], 1)
		for i, level := range all.Row(sample) {
			pictures[sample].Pixels[i] = uint8(level*scale + 0.5)
		}
	}
	return pictures, nil
}

// EachPicture reads on all cores.
func EachPicture(ctx context.Context, pictures features.Pictures, use func(index int, p picture.Picture)) error {
	return parallel.Each(ctx, len(pictures.Names), func(index int) error {
		p, err := pictures.Read(index)
		if err == nil {
			use(index, p)
		}
		return err
	})
}
