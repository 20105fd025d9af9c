package picture

import (
	"fmt"
	"math"
)

// MaxSize is the longest side that a model's input may have.
const MaxSize = 4096

// Check reports a preparation that cannot be carried out.
func (p Preparation) Check() error {
	switch {
	case p.Size < 1 || p.Size > MaxSize:
		return fmt.Errorf("the input size is %d, but must be from 1 to %d", p.Size, MaxSize)
	case p.Channels != 1 && p.Channels != 3:
		return fmt.Errorf("the input has %d channels, but must have 1 (grey) or 3 (RGB)", p.Channels)
	case len(p.Mean) != p.Channels || len(p.Deviation) != p.Channels:
		return fmt.Errorf("each of the input's %d channels needs one mean and one deviation, but there are %d and %d",
			p.Channels, len(p.Mean), len(p.Deviation))
	}
	for channel, deviation := range p.Deviation {
		extreme := math.Abs(float64(p.standardise(channel, 0))) + math.Abs(float64(p.standardise(channel, 255)))
		if !(deviation > 0 && deviation <= math.MaxFloat32 && extreme <= math.MaxFloat32) {
			return fmt.Errorf("the input's mean must be finite and its deviation above 0, but they are %g and %g",
				p.Mean[channel], deviation)
		}
	}
	return nil
}

// Len is the number of values in one prepared picture.
func (p Preparation) Len() int { return p.Size * p.Size * p.Channels }

// Write prepares a picture, mirrored if flip is set, into the first Len values, as
// [Size, Size, Channels]. The preparation must have passed Check. It is safe for concurrent use.
func (p Preparation) Write(values []float32, source Picture, flip bool) {
	if p.Channels == 1 {
		source = source.Grey()
	}
	buffers := resizers.Get().(*resizer)
	defer resizers.Put(buffers)
	source = buffers.resize(source, p.Size, p.Size)

	var table [256]float32
	for channel := range p.Channels {
		for level := range table {
			table[level] = p.standardise(channel, level)
		}
		first, step := channel, p.Channels
		if flip {
			first, step = first+(p.Size-1)*step, -step
		}
		for y := range p.Size {
			// A grey source feeds every channel.
			in := source.Pixels[y*p.Size*source.Channels+channel%source.Channels:]
			out := values[y*p.Size*p.Channels:]
			for x := range p.Size {
				out[first+x*step] = table[in[x*source.Channels]]
			}
		}
	}
}

// standardise works in float32, as PyTorch does.
func (p Preparation) standardise(channel, level int) float32 {
	return (float32(level)/255 - float32(p.Mean[channel])) / float32(p.Deviation[channel])
}
