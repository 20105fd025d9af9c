package train

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/percept-vision/percept/core/subset"
	"github.com/percept-vision/percept/ports"
)

// stream returns the random numbers of one purpose in one epoch, which depend on no other.
func stream(seed uint64, purpose string, epoch int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(epoch))
	copy(key[16:], purpose)
	return rand.New(rand.NewChaCha8(key))
}

// draw is one picture's turn in an epoch.
type draw struct {
	index int
	// flip is 1 to mirror it, and otherwise 0.
	flip uint8
}

// shuffle gives an epoch's order. Each picture is mirrored with probability 0.5 if flip is set.
func shuffle(seed uint64, epoch, count int, flip bool) []draw {
	draws, coins := make([]draw, count), stream(seed, "flip", epoch)
	for i, index := range stream(seed, "order", epoch).Perm(count) {
		if draws[i].index = index; flip {
			draws[i].flip = uint8(coins.IntN(2))
		}
	}
	return draws
}

// HoldOut sets a share of each class aside for validation, chosen by the seed.
func HoldOut(data ports.Dataset, share float64, seed uint64) (training, validation ports.Dataset, err error) {
	count := max(1, int(math.Round(share*float64(data.Len()))))
	if count >= data.Len() {
		return nil, nil, ports.BadInput("holding %d of %d pictures out for validation leaves none to train on", count, data.Len())
	}
	validation, training = subset.Split(data, stream(seed, "validation", 0).Perm(data.Len()), count)
	return training, validation, nil
}
