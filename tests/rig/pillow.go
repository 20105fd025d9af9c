package rig

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/percept-vision/percept/core/picture"
)

// PillowCase has digests of what Pillow and PyTorch make of one noise picture.
type PillowCase struct {
	From, To               []int
	Resized, Grey, Flipped string
	// Prepared is for ImageNet with one channel and then three, each plain and then flipped.
	Prepared [4]string
}

// PillowCases reads the fixture that core/picture/testdata/make_pillow.py writes.
func PillowCases(t *testing.T, path string) (cases []PillowCase) {
	if err := json.Unmarshal(Must(os.ReadFile(path))(t), &cases); err != nil || len(cases) == 0 {
		t.Fatal("cannot read the fixture:", err)
	}
	return cases
}

// Source returns the case's picture.
func (c PillowCase) Source() picture.Picture {
	p := picture.New(c.From[0], c.From[1], c.From[2])
	for i := range uint64(len(p.Pixels)) {
		p.Pixels[i] = uint8(i * i * 2654435761 >> 13)
	}
	return p
}

// Digest is the fixture's digest of some numbers.
func Digest(data any) string {
	hash := sha256.New()
	_ = binary.Write(hash, binary.LittleEndian, data)
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// ImageNet is a preparation with the first channels of ImageNet's means and deviations.
func ImageNet(size, channels int) picture.Preparation {
	mean, deviation := []float64{0.485, 0.456, 0.406}, []float64{0.229, 0.224, 0.225}
	return picture.Preparation{Size: size, Channels: channels, Mean: mean[:channels], Deviation: deviation[:channels]}
}
