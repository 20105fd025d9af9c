package resume

import (
	"fmt"
	"io"

	"github.com/percept-vision/percept/ports"
)

// Has reports whether a part is there, and sound.
func Has(parts ports.Parts, key string) (bool, error) {
	if parts == nil {
		return false, nil
	}
	return parts.Load(key, func(io.Reader) error { return nil })
}

// Once is Part for work that has no value.
func Once(parts ports.Parts, key string, work func() error) error {
	_, err := Part(parts, key, func() (bool, error) { return true, work() })
	return err
}

// Need is Load for a part that must be there.
func Need(parts ports.Parts, key string, value any) error {
	found, err := Load(parts, key, value)
	if !found && err == nil {
		return fmt.Errorf("the part %s is not finished", key)
	}
	return err
}
