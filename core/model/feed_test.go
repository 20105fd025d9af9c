package model

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/cpu"
	"github.com/percept-vision/percept/core/bound"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// echo is a backbone whose logits are its input.
type echo picture.Preparation

func (e echo) Build(_ context.Context, request ports.BackboneRequest) (ports.Model, error) {
	logits := graph.New().Input(ports.InputImage, request.Batch, e.Size, e.Size, e.Channels).Reshape(request.Batch, -1)
	return ports.Model{Program: graph.Program{Outputs: map[string]*graph.Node{ports.OutputLogits: logits}}}, nil
}

func echoing(compute ports.Compute, size, channels int) *Model {
	input := rig.ImageNet(size, channels)
	return &Model{Variables: bound.NewVariables(compute), backbone: echo(input), input: input, spec: Spec{Classes: make([]string, size*size*channels)}}
}

// prepare takes pictures the way that a training step does.
func prepare(t *testing.T, m *Model, pictures []picture.Picture, flips []uint8) (prepared ports.Array, moved picture.Stack) {
	program := rig.Must(m.Inference(t.Context(), len(pictures), ports.OutputLogits))(t)
	defer program.Close()
	NewPacker(m.input).Pack(&moved, pictures)
	if err := program.FeedPictures(t.Context(), &moved, flips); err != nil {
		t.Fatal(err)
	}
	return rig.Must(program.Run(t.Context(), nil))(t)[ports.OutputLogits], moved
}

// standardised is PyTorch's arithmetic, for a picture of the input's size.
func standardised(input picture.Preparation, p picture.Picture) (values []float32) {
	for at := range p.Width * p.Height {
		for channel := range input.Channels {
			level := float32(p.Pixels[at*p.Channels+channel%p.Channels])
			values = append(values, (level/255-float32(input.Mean[channel]))/float32(input.Deviation[channel]))
		}
	}
	return values
}

// speckled draws from few levels or from all. Black beside white overshoots, and levels about
// mid-grey give ties.
func speckled(random *rand.Rand, width, height, channels int) picture.Picture {
	p, levels := picture.New(width, height, channels), [][]uint8{nil, {0, 255}, {126, 127, 128, 129}}[random.IntN(3)]
	for i := range p.Pixels {
		if p.Pixels[i] = uint8(random.IntN(256)); levels != nil {
			p.Pixels[i] = levels[random.IntN(len(levels))]
		}
	}
	return p
}

func newCPU(t *testing.T, kernels string) ports.Compute {
	device := rig.Must(cpu.New(cpu.Options{Kernels: kernels}))(t)
	t.Cleanup(device.Close)
	return device
}

func TestPreparationIsExact(t *testing.T) {
	for _, kernels := range []string{"auto", "portable"} {
		t.Run(kernels, func(t *testing.T) {
			compute := newCPU(t, kernels)
			checkPillow(t, compute, rig.PillowCases(t, pillowFixture))
			checkRandomSizes(t, compute, 60)
			checkGratings(t, compute, 224, [2]int{28, 28}, [2]int{28, 28}, [2]int{28, 28})
			checkGratings(t, compute, 37, [2]int{36, 5})
			checkGratings(t, compute, 16, [2]int{16, 16})
			checkGratings(t, compute, 16, [2]int{40, 9})
			checkGratings(t, compute, 16, [2]int{8, 8}, [2]int{9, 8})
			checkLargestFigure(t, compute)
		})
	}
}

const pillowFixture = "../picture/testdata/pillow.json"

func checkPillow(t *testing.T, compute ports.Compute, cases []rig.PillowCase) {
	for _, c := range cases {
		for i, channels := range []int{1, 3} {
			got, _ := prepare(t, echoing(compute, c.To[0], channels), []picture.Picture{c.Source(), c.Source()}, []uint8{0, 1})
			for flip := range 2 {
				if rig.Digest(got.Row(flip)) != c.Prepared[2*i+flip] {
					t.Errorf("%v to size %d with %d channels and flip %d differs from Pillow and PyTorch", c.From, c.To[0], channels, flip)
				}
			}
		}
	}
}

// checkRandomSizes sends two pictures raw, and then with a third that makes the host resize them.
func checkRandomSizes(t *testing.T, compute ports.Compute, trials int) {
	random := rand.New(rand.NewPCG(3, 4))
	for range trials {
		size := 1 + random.IntN(120)
		side := func() int { return 1 + random.IntN(min(size, longestRawSide)) }
		m, width, height := echoing(compute, size, 1+2*random.IntN(2)), side(), side()
		var pictures []picture.Picture
		for _, width := range []int{width, width, width + 1} {
			pictures = append(pictures, speckled(random, width, height, 1+2*random.IntN(2)))
		}
		flips := []uint8{1, 0, 1}
		for count, movedWidth := range map[int]int{2: width, 3: size} {
			got, moved := prepare(t, m, pictures[:count], flips[:count])
			for i, want := range pictures[:count] {
				if m.input.Channels == 1 {
					want = want.Grey()
				}
				if want = want.Resize(size, size); flips[i] == 1 {
					want = want.Flip()
				}
				if moved.Width != movedWidth || !slices.Equal(got.Row(i), standardised(m.input, want)) {
					t.Fatalf("%d × %d to %d, moved at width %d: picture %d differs", width, height, size, moved.Width, i)
				}
			}
		}
	}
}

func allTextures(size int) (textures []ports.Textures) {
	for _, grating := range stimuli.Conditions() {
		textures = append(textures, grating.Textures(size), grating.Moved(1).Textures(size))
	}
	return textures
}

func checkGratings(t *testing.T, compute ports.Compute, size int, sides ...[2]int) {
	random := rand.New(rand.NewPCG(5, uint64(size)))
	var sources []picture.Picture
	for _, side := range sides {
		sources = append(sources, speckled(random, side[0], side[1], 1+2*random.IntN(2)))
	}
	observer, textures, seen := NewObserver(echoing(compute, size, 1+2*(size%2))), allTextures(size), map[[2]int]int{}
	defer observer.Close()
	err := observer.ObserveFigures(t.Context(), sources, textures, func(source, pair int, got []float32) error {
		want := stimuli.NewFigure(sources[source], size).Fill(textures[pair])
		if seen[[2]int{source, pair}]++; seen[[2]int{source, pair}] > 1 || !slices.Equal(got, standardised(observer.model.input, want)) {
			t.Errorf("%v to %d: source %d in textures %d differs, or came twice", sides, size, source, pair)
		}
		return nil
	})
	if err != nil || len(seen) != 48*len(sources) {
		t.Error(len(seen), err)
	}
}

// checkLargestFigure is at the limit of exact arithmetic, with textures that have every level.
func checkLargestFigure(t *testing.T, compute ports.Compute) {
	const size, side = stimuli.MostEnlarged, 61
	random, m := rand.New(rand.NewPCG(7, 8)), echoing(compute, size, 1)
	source, textures := picture.New(side, side, 1), ports.Textures{Inside: picture.New(size, size, 1), Outside: picture.New(size, size, 1)}
	for _, p := range []picture.Picture{source, textures.Inside, textures.Outside} {
		for i := range p.Pixels {
			p.Pixels[i] = uint8(random.IntN(256))
		}
	}
	program := rig.Must(m.Inference(t.Context(), 1, ports.OutputLogits))(t)
	defer program.Close()
	raw := map[string][]uint8{rawLevels: source.Pixels, rawInside: textures.Inside.Pixels, rawOutside: textures.Outside.Pixels}
	if err := program.RunFeeder(t.Context(), rig.Must(figureFeeder(t.Context(), program, 1, side, side, 1))(t), ports.InputImage, raw); err != nil {
		t.Fatal(err)
	}
	want := standardised(m.input, stimuli.NewFigure(source, size).Fill(textures))
	if !slices.Equal(rig.Must(program.Run(t.Context(), nil))(t)[ports.OutputLogits].Values, want) {
		t.Error("the largest figure differs")
	}
}

func TestPicturesOfEverySizeNeedFewPrograms(t *testing.T) {
	meter := &rig.Meter{Compute: newCPU(t, "auto")}
	observer := NewObserver(echoing(meter, 24, 1))
	defer observer.Close()
	for side := 1; side < 40; side++ {
		rig.Must(observer.Observe(t.Context(), []picture.Picture{picture.New(side, side, 1)}, ports.OutputLogits))(t)
	}
	if meter.Programs != 1+mostRawSizes+1 {
		t.Error(meter.Programs)
	}
}

func TestGratingsMoveEachTextureOnceInFullBatches(t *testing.T) {
	const size, count = 32, 10
	meter := &rig.Meter{Compute: newCPU(t, "auto")}
	observer := NewObserver(echoing(meter, size, 1))
	defer observer.Close()
	sources := slices.Repeat([]picture.Picture{picture.New(7, 7, 1)}, count)
	err := observer.ObserveFigures(t.Context(), sources, allTextures(size), func(int, int, []float32) error { return nil })
	// The 48 textures go in three groups of 16, which share a feeder. Each needs the sources again.
	if err != nil || meter.Programs != 2 || meter.Up != 48*2*size*size+3*count*7*7 || meter.Down != count*48*4*size*size {
		t.Errorf("%+v, %v", meter, err)
	}
}

func TestAnImageThatWasNeverFedIsAnError(t *testing.T) {
	program := rig.Must(echoing(newCPU(t, "auto"), 4, 1).Inference(t.Context(), 1, ports.OutputLogits))(t)
	defer program.Close()
	if _, err := program.Run(t.Context(), nil); err == nil {
		t.Error("it ran")
	}
}
