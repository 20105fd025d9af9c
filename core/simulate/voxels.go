package simulate

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/percept-vision/percept/core/crossval"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/reconstruct"
	"github.com/percept-vision/percept/ports"
)

// voxel averages some units of one layer.
type voxel struct {
	column int
	units  []int
}

// cortex has the voxels of each layer.
type cortex map[string][]voxel

func (c Config) drawCortex(ctx context.Context, subject ports.Network, seed uint64) (cortex, error) {
	shapes := map[string][]int{Pixels: {3, c.Size, c.Size}}
	if layers := c.layers(); len(layers) > 0 {
		found, err := features.Shapes(ctx, subject, layers)
		if err != nil {
			return nil, err
		}
		for i, layer := range layers {
			shapes[layer] = found[i]
		}
	}
	voxels := cortex{}
	for a, area := range c.Areas {
		random, layers := randomFor(seed, "voxels", area.Name), area.layers()
		for l, layer := range layers {
			count, field := c.fields(layer, shapes[layer])
			// No field comes twice before all have come once, so that the voxels leave few holes.
			order := random.Perm(count)
			for v := l; v < c.Voxels; v += len(layers) {
				voxels[layer] = append(voxels[layer], voxel{a*c.Voxels + v, field(order[v/len(layers)%count])})
			}
		}
	}
	return voxels, nil
}

// fields numbers the squares of one channel that lie within the picture. In a layer that is no image, each is one unit.
func (c Config) fields(layer string, shape []int) (count int, units func(number int) []int) {
	if len(shape) != 3 {
		return ports.FeatureLayout{Shape: shape}.Units(), func(number int) []int { return []int{number} }
	}
	extent := c.Extent
	if layer == Pixels {
		extent = 1
	}
	along := func(length int) (margin, side, places int) {
		filled := max(1, int(math.Round(extent*float64(length))))
		side = max(1, int(math.Round(c.Field*float64(filled))))
		return (length - filled) / 2, side, filled - side + 1
	}
	top, height, rows := along(shape[1])
	left, width, columns := along(shape[2])
	return shape[0] * rows * columns, func(number int) (units []int) {
		corner := (number/(rows*columns)*shape[1]+top+number/columns%rows)*shape[2] + left + number%columns
		for i := range height * width {
			units = append(units, corner+i/width*shape[2]+i%width)
		}
		return units
	}
}

func (x cortex) respond(layer string, value func(unit int) float32, into []float32) {
	for _, v := range x[layer] {
		var sum float32
		for _, unit := range v.units {
			sum += value(unit)
		}
		into[v.column] = sum / float32(len(v.units))
	}
}

// signal is each voxel's response to each picture, without noise.
func (c Config) signal(ctx context.Context, x cortex, subject ports.Network, pictures features.Pictures, progress ports.Progress) (ports.Array, error) {
	count, voxels := len(pictures.Names), c.Voxels*len(c.Areas)
	signal := ports.Array{Shape: []int{count, voxels}, Values: make([]float32, count*voxels)}
	seePixels := func(index int, p picture.Picture) {
		plane := p.Width * p.Height
		x.respond(Pixels, func(unit int) float32 { return float32(p.Pixels[3*(unit%plane)+unit/plane]) }, signal.Row(index))
	}
	if err := reconstruct.EachPicture(ctx, pictures, seePixels); err != nil || len(c.layers()) == 0 {
		return signal, err
	}
	layers := c.layers()
	onScreen := features.Pictures{Names: pictures.Names, Read: func(index int) (picture.Picture, error) {
		p, err := pictures.Read(index)
		return surround(p, int(math.Round(float64(c.Size)/c.Extent))), err
	}}
	return signal, features.Extract(ctx, subject, layers, onScreen, progress, func(layer, index int, values []float32) error {
		x.respond(layers[layer], func(unit int) float32 { return values[unit] }, signal.Row(index))
		return nil
	})
}

// surround sets a colour picture in the middle of a grey screen.
func surround(p picture.Picture, side int) picture.Picture {
	screen, margin := picture.Picture{Width: side, Height: side, Channels: 3, Pixels: bytes.Repeat([]byte{128}, 3*side*side)}, (side-p.Width)/2
	for row := range p.Height {
		copy(screen.Pixels[3*((row+margin)*side+margin):], p.Pixels[3*row*p.Width:][:3*p.Width])
	}
	return screen
}

// noiseLevels gives all the voxels of an area one level, so that one that barely responds is mostly noise.
func (c Config) noiseLevels(training ports.Array) (levels []float64, err error) {
	_, deviations := crossval.Moments(training)
	for area := range slices.Chunk(deviations, c.Voxels) {
		variance := 0.0
		for _, deviation := range area {
			variance += float64(deviation) * float64(deviation) / float64(len(area))
		}
		if variance == 0 {
			return nil, ports.BadInput("area %s responds alike to every training scene", c.Areas[len(levels)].Name)
		}
		levels = append(levels, c.Noise*math.Sqrt(variance))
	}
	return levels, nil
}
