package resume

import (
	"io"
	"sync"

	"github.com/percept-vision/percept/ports"
)

// Guarded calls pin once, before any part is stored or read. So work that is too short to store
// anything spends no time on checksums.
func Guarded(parts ports.Parts, pin func() error) ports.Parts {
	return guarded{parts, sync.OnceValue(pin)}
}

type guarded struct {
	ports.Parts
	pin func() error
}

func (g guarded) Load(key string, read func(io.Reader) error) (bool, error) {
	var refusal error
	found, err := g.Parts.Load(key, func(in io.Reader) error {
		if refusal = g.pin(); refusal != nil {
			return refusal
		}
		return read(in)
	})
	if refusal != nil {
		return false, refusal
	}
	return found, err
}

func (g guarded) Store(key string, write func(io.Writer) error) error {
	if err := g.pin(); err != nil {
		return err
	}
	return g.Parts.Store(key, write)
}
