package train

import (
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/results"
	"github.com/percept-vision/percept/core/resume"
	"github.com/percept-vision/percept/ports"
)

// standingKey names the one part that training keeps. Being one, it is never at odds with itself.
const standingKey = "training"

// standing is where training stands between two steps. The number of steps decides the schedule and all
// that is random, so with the device's variables this is all that there is.
type standing struct {
	Taken         int
	Course        results.Training
	Window, Epoch tally
	Best          choice
}

// choice is the best epoch so far.
type choice struct {
	Epoch   int
	Score   *results.Score
	tensors model.InMemory
}

func (s *Session) isOver(at standing) bool { return len(at.Course.Epochs) == s.Epochs }

var errNotFinite = errors.New("the weights are not finite")

// save stores the standing, the best weights, the model and the optimiser. Once training is over, only
// the first two matter. Weights that are not finite never take the place of a good save.
func (s *Session) save(at standing) error {
	if s.Parts == nil {
		return nil
	}
	best, variables, optimizer := slices.Sorted(maps.Keys(at.Best.tensors)), s.Model.Names(), s.stepper.stateNames()
	if s.isOver(at) {
		variables, optimizer = nil, nil
	} else if at.Best.Score == nil { // the last epoch will be chosen
		best = nil
	}
	reader := s.Model.Reader()
	finiteVariable := func(name string) (ports.Array, error) {
		array, err := reader.Get(name)
		if err == nil && !array.Finite() {
			err = errNotFinite
		}
		return array, err
	}
	state := func(name string) (ports.Array, error) {
		return reader.GetState(s.stepper.state, name, s.stepper.shapes[name])
	}
	err := s.Parts.Store(standingKey, func(out io.Writer) error {
		if err := resume.WriteHead(out, at); err != nil {
			return err
		}
		if err := resume.WriteArrays(out, variables, finiteVariable); err != nil {
			return err
		}
		if err := resume.WriteArrays(out, optimizer, state); err != nil {
			return err
		}
		return resume.WriteArrays(out, best, at.Best.tensors.Tensor)
	})
	if errors.Is(err, errNotFinite) {
		return nil // the next step, or the epoch's end, will say so
	}
	return err
}

// restore puts the device as it was at the last save. If there is none, it changes nothing.
func (s *Session) restore() (at standing, found bool, err error) {
	if s.Parts == nil {
		return at, false, nil
	}
	found, err = s.Parts.Load(standingKey, func(in io.Reader) error {
		if err := resume.ReadHead(in, &at); err != nil {
			return err
		}
		if !s.couldReach(at) {
			return errOtherTraining
		}
		if err := s.readExactly(in, at, s.Model.Names(), s.Model.Set); err != nil {
			return err
		}
		if err := s.readExactly(in, at, s.stepper.stateNames(), s.stepper.setState); err != nil {
			return err
		}
		s.stepper.taken, at.Best.tensors = at.Taken, model.InMemory{}
		return resume.ReadArrays(in, func(name string, array ports.Array) error {
			at.Best.tensors[name] = array
			return nil
		})
	})
	return at, found, err
}

// errOtherTraining can arise after an upgrade that changes a model.
var errOtherTraining = ports.BadInput("it does not fit this model and data: finish the run with the program that began it, or choose another folder")

func (s *Session) couldReach(at standing) bool {
	judged, steps := len(at.Course.Epochs), s.stepsPerEpoch()
	return at.Taken >= judged*steps && at.Taken <= min(judged+1, s.Epochs)*steps
}

// readExactly refuses a save whose variables are not these.
func (s *Session) readExactly(in io.Reader, at standing, names []string, set func(name string, values []float32) error) error {
	err := resume.ReadArrays(in, func(name string, array ports.Array) error {
		if len(names) == 0 || names[0] != name {
			return errOtherTraining
		}
		names = names[1:]
		return set(name, array.Values)
	})
	if err == nil && len(names) > 0 && !s.isOver(at) {
		return errOtherTraining
	}
	return err
}
