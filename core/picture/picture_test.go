package picture

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"
)

func noise(width, height, channels int) Picture {
	p := New(width, height, channels)
	for i := range uint64(len(p.Pixels)) {
		p.Pixels[i] = uint8(i * i * 2654435761 >> 13)
	}
	return p
}

func digest(data any) string {
	hash := sha256.New()
	_ = binary.Write(hash, binary.LittleEndian, data)
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func imageNet(size, channels int) Preparation {
	return Preparation{size, channels, []float64{0.485, 0.456, 0.406}[:channels], []float64{0.229, 0.224, 0.225}[:channels]}
}

func TestEveryBitMatchesPillow(t *testing.T) {
	var cases []struct {
		From, To               []int
		Resized, Grey, Flipped string
		Prepared               [4]string
	}
	data, err := os.ReadFile("testdata/pillow.json")
	if err != nil || json.Unmarshal(data, &cases) != nil || len(cases) == 0 {
		t.Fatal("cannot read the fixture; testdata/make_pillow.py writes it:", err)
	}
	for _, c := range cases {
		t.Run(fmt.Sprint(c.From, c.To), func(t *testing.T) {
			t.Parallel()
			expect := func(what string, got any, want string) {
				if digest(got) != want {
					t.Errorf("%s differs from Pillow's", what)
				}
			}
			source := noise(c.From[0], c.From[1], c.From[2])
			expect("Resize", source.Resize(c.To[0], c.To[1]).Pixels, c.Resized)
			expect("Grey", source.Grey().Pixels, c.Grey)
			expect("Flip", source.Flip().Pixels, c.Flipped)
			for i, want := range c.Prepared {
				preparation, flip := imageNet(c.To[0], 1+i/2*2), i%2 == 1
				values := make([]float32, preparation.Len())
				preparation.Write(values, source, flip)
				expect(fmt.Sprintf("Write (%d channels, flip %v)", preparation.Channels, flip), values, want)
			}
			expect("the source afterwards", source.Pixels, digest(noise(c.From[0], c.From[1], c.From[2]).Pixels))
		})
	}
}

func TestCheck(t *testing.T) {
	if err := imageNet(224, 3).Check(); err != nil {
		t.Fatal(err)
	}
	one := func(x float64) []float64 { return []float64{x} }
	for _, bad := range []Preparation{
		imageNet(0, 1), imageNet(MaxSize+1, 1), imageNet(8, 2),
		{8, 3, one(0), one(1)}, {8, 1, one(0), one(0)}, {8, 1, one(0), one(-1)}, {8, 1, one(0), one(1e-60)},
		{8, 1, one(math.NaN()), one(1)}, {8, 1, one(0), one(math.Inf(1))},
	} {
		if bad.Check() == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	source, preparation := noise(28, 28, 1), imageNet(112, 1)
	values := make([]float32, preparation.Len())
	b.ReportAllocs()
	for b.Loop() {
		preparation.Write(values, source, true)
	}
}
