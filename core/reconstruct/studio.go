// Package reconstruct turns features into pictures through generator plugins, trains those plugins,
// and prepares decoded features for them.
package reconstruct

import (
	"context"
	"maps"

	"github.com/percept-vision/percept/ports"
)

// Studio is where generators work.
type Studio struct {
	Plugins  ports.Plugins
	Progress ports.Progress
}

// open finds a generator, and resolves options that override stored ones.
func (s Studio) open(ctx context.Context, name string, stored, given ports.Options) (ports.Generator, ports.Options, error) {
	options, err := s.resolve(ctx, name, stored, given)
	if err != nil {
		return nil, nil, err
	}
	generator, err := s.Plugins.Generator(ctx, name)
	return generator, options, err
}

func (s Studio) resolve(ctx context.Context, name string, stored, given ports.Options) (ports.Options, error) {
	merged := ports.Options{}
	maps.Copy(merged, stored)
	maps.Copy(merged, given)
	return s.Plugins.Resolve(ctx, ports.KindGenerator, name, merged)
}
