// Package resume stores values as finished parts. Everything here accepts a nil ports.Parts, which
// keeps nothing.
//
// Values are in gob, so numbers come back exactly. Unexported fields are lost, and an empty slice or
// a pointer to zero comes back as nil.
package resume

import (
	"encoding/gob"
	"fmt"
	"io"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// Part loads a value, or else computes and stores it.
func Part[T any](parts ports.Parts, key string, compute func() (T, error)) (value T, err error) {
	if found, err := Load(parts, key, &value); found || err != nil {
		return value, err
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	return value, Store(parts, key, value)
}

// Load fills what value points to, which must be zero, if the part is there.
func Load(parts ports.Parts, key string, value any) (found bool, err error) {
	if parts == nil {
		return false, nil
	}
	return parts.Load(key, func(stored io.Reader) error { return Unreadable(gob.NewDecoder(stored).Decode(value)) })
}

// Store replaces a part with a value.
func Store(parts ports.Parts, key string, value any) error {
	if parts == nil {
		return nil
	}
	return parts.Store(key, func(out io.Writer) error { return gob.NewEncoder(out).Encode(value) })
}

// Due is that of ports.Parts.
func Due(parts ports.Parts) bool { return parts != nil && parts.Due() }

// Under gives a group of the parts.
func Under(parts ports.Parts, names ...string) ports.Parts {
	if parts == nil {
		return nil
	}
	return group{parts, strings.Join(names, "/") + "/"}
}

type group struct {
	ports.Parts
	prefix string
}

func (g group) Load(key string, read func(io.Reader) error) (bool, error) {
	return g.Parts.Load(g.prefix+key, read)
}

func (g group) Store(key string, write func(io.Writer) error) error {
	return g.Parts.Store(g.prefix+key, write)
}

func (g group) Forget(key string) error { return g.Parts.Forget(g.prefix + key) }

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
