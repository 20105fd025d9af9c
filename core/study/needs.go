package study

import (
	"math"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/ports"
)

const bytesPerValue = 4

// Needs are those of what is left of the lab's Share. The preparation answers for the whole study.
func (s *Study) Needs() (all ports.Needs, err error) {
	share := s.lab.Share
	if share.Has(Preparation) {
		share = nil
	}
	// Predictions for generators wait on disk for the end of the study, and folds for that of their subject.
	var predicted int64
	for _, sub := range s.subjects {
		var own ports.Needs
		var heldOut int64
		for _, layer := range s.layers {
			if lacks, err := share.Lacks(s.archive, decodingPart(sub.name, layer.Name)); err != nil {
				return all, err
			} else if !lacks {
				continue
			}
			guess := bytesPerValue * int64(len(sub.probes)) * int64(len(sub.brain.areas)) * int64(layer.Units())
			own = own.Then(s.layerNeeds(sub, layer.Units(), guess))
			if s.config.crossValidates() {
				heldOut += guess * int64(1+s.config.Evaluation.Shuffles)
			}
			if s.lab.KeepPredictions {
				if predicted += guess; !s.config.Save.Features {
					predicted += guess
				}
			}
		}
		own.Resuming += heldOut
		all = all.Then(own)
	}
	all.Resuming += predicted
	return all, nil
}

// layerNeeds takes the size of what the decoders of all the areas predict.
func (s *Study) layerNeeds(sub *subject, units int, guess int64) (n ports.Needs) {
	fold, orders := sub.folds[0], int64(1+s.config.Evaluation.Shuffles)
	n.MemoryBytes = decoding.BrainBytes(len(fold.Training), len(sub.brain.voxels()))
	for _, area := range sub.brain.areas {
		n.MemoryBytes += decoding.BrainBytes(len(fold.probes), len(area))
		if s.config.savesDecoders() {
			n.Results += int64(units) * s.leastUnitBytes(area)
		}
	}
	foldGuesses := orders * guess / int64(len(sub.folds))
	block := min(units, decoding.BlockUnits(variantsOf(sub, nil)))
	n.MemoryBytes += foldGuesses / int64(units) * int64(block)
	// The journal has the blocks once more.
	n.Resuming = n.Results + foldGuesses
	if s.config.Save.Features {
		if n.Results, n.Temporary = n.Results+guess, guess; s.config.crossValidates() {
			n.Temporary /= int64(len(sub.brain.areas))
		}
	}
	return n
}

// leastUnitBytes is for the candidate with the fewest weights, since tuning may choose that.
func (s *Study) leastUnitBytes(area []int) int64 {
	least := int64(math.MaxInt64)
	for _, options := range s.candidates {
		least = min(least, decoding.UnitBytes(ports.Variant{Area: area, Options: options}))
	}
	return least
}
