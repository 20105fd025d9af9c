package benchmark

import (
	"cmp"
	"fmt"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// chunker is InChunks, or a keeper's form of it.
type chunker func(count, most int, read func(index int) (picture.Picture, error), use func(start int, pictures []picture.Picture) error) error

// keeper stores a sheet as it fills. It goes on where a chunk ended, so the observer is shown the batches
// of an unbroken run, and rounds as it would have.
type keeper struct {
	parts ports.Parts
	filled
	passes    int
	isUnsaved bool
}

// filled is a sheet so far.
type filled struct {
	// Done counts what each pass through the pictures has shown.
	Done      []int
	Responses []results.Response
}

const sheetKey = "responses"

// keep fills in the responses that are stored.
func keep(parts ports.Parts, sheet Sheet) (*keeper, error) {
	k := &keeper{parts: parts}
	found, err := resume.Load(parts, sheetKey, &k.filled)
	if err != nil {
		return nil, err
	}
	if found && len(k.Responses) != len(sheet.Responses) {
		return nil, fmt.Errorf("%d responses were saved, and %d are needed: finish the run with the program that began it", len(k.Responses), len(sheet.Responses))
	}
	copy(sheet.Responses, k.Responses)
	k.Responses = sheet.Responses
	return k, nil
}

// inChunks makes the next pass, less what is done. It saves when that is due, and when it ends for any reason.
func (k *keeper) inChunks(count, most int, read func(int) (picture.Picture, error), use func(int, []picture.Picture) error) error {
	pass := k.passes
	if k.passes++; pass == len(k.Done) {
		k.Done = append(k.Done, 0)
	}
	from := min(max(k.Done[pass], 0), count)
	err := InChunks(count-from, most, func(index int) (picture.Picture, error) { return read(from + index) }, func(start int, pictures []picture.Picture) error {
		if err := use(from+start, pictures); err != nil {
			return err
		}
		if k.Done[pass], k.isUnsaved = from+start+len(pictures), true; resume.Due(k.parts) {
			return k.save()
		}
		return nil
	})
	if k.isUnsaved {
		return cmp.Or(err, k.save())
	}
	return err
}

func (k *keeper) save() error {
	k.isUnsaved = false
	return resume.Store(k.parts, sheetKey, k.filled)
}
