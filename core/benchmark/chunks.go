package benchmark

import (
	"runtime"
	"sync"

	"github.com/percept-vision/percept/core/picture"
)

// Chunk is how many pictures are held and shown at a time, unless they pass chunkBytes sooner.
const (
	Chunk      = 32
	chunkBytes = 256 << 20
)

// InChunks hands over count pictures in order, with at most so many at a time. It reads them on all
// cores, and the next chunk while one is in use, so that the model does not wait.
func InChunks(count, most int, read func(index int) (picture.Picture, error), use func(start int, pictures []picture.Picture) error) error {
	type outcome struct {
		picture picture.Picture
		err     error
	}
	var readers sync.WaitGroup
	defer readers.Wait()
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var ahead []chan outcome
	var pictures []picture.Picture
	// The first picture is read alone, to learn how many fit.
	window := 1
	for index, bytes, largest := 0, 0, 1; index < count; index++ {
		for next := index + len(ahead); next < count && len(ahead) < window; next++ {
			done := make(chan outcome, 1)
			ahead = append(ahead, done)
			readers.Go(func() {
				cores <- struct{}{}
				p, err := read(next)
				<-cores
				done <- outcome{p, err}
			})
		}
		got := <-ahead[0]
		if ahead = ahead[1:]; got.err != nil {
			return got.err
		}
		largest = max(largest, len(got.picture.Pixels))
		window = min(max(chunkBytes/largest, 1), most+1)
		if pictures, bytes = append(pictures, got.picture), bytes+len(got.picture.Pixels); len(pictures) == most || bytes >= chunkBytes || index == count-1 {
			if err := use(index+1-len(pictures), pictures); err != nil {
				return err
			}
			clear(pictures)
			pictures, bytes = pictures[:0], 0
		}
	}
	return nil
}
