package reconstruct

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/picture"
)

// Some is the pictures at some indices.
func Some(pictures features.Pictures, indices []int) features.Pictures {
	return features.Pictures{Names: pick(pictures.Names, indices), Read: func(i int) (picture.Picture, error) { return pictures.Read(indices[i]) }}
}

// Unlike finds the pictures that are not among the unwanted ones, whatever their names: those that
// differ in size or in a grey level. It also counts the unwanted pictures that it never met.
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
	for _, digest := range theirs {
		met[digest] = false
	}
	for i, digest := range ours {
		if _, found := met[digest]; found {
			met[digest] = true
		} else {
			kept = append(kept, i)
		}
	}
	for _, digest := range theirs {
		if !met[digest] {
			absent++
		}
	}
	return kept, absent, nil
}

func digests(ctx context.Context, pictures features.Pictures) ([][sha256.Size]byte, error) {
	sums := make([][sha256.Size]byte, len(pictures.Names))
	return sums, eachPicture(ctx, pictures, func(index int, p picture.Picture) {
		sums[index] = sha256.Sum256(append(fmt.Appendf(nil, "%d ", p.Width), p.Grey().Pixels...))
	})
}

// eachPicture reads on all cores.
func eachPicture(ctx context.Context, pictures features.Pictures, use func(index int, p picture.Picture)) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for index := 0; index < len(pictures.Names) && running.Err() == nil; index++ {
		group.Go(func() error {
			p, err := pictures.Read(index)
			if err == nil {
				use(index, p)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
