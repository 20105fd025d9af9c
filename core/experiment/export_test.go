package experiment

import "context"

// Notes gives a config's notes without a step of training.
func (l Lab) Notes(ctx context.Context, config Config, open Opener) ([]string, error) {
	s, err := l.prepare(ctx, config, open)
	if err != nil {
		return nil, err
	}
	defer s.close()
	return s.notes, nil
}

var OffsetWarnings = offsetWarnings
