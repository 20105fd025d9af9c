package brainfiles

import (
	"context"
	"math"
	"slices"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

const (
	// sparseMark has bdpy's spelling.
	sparseMark = "__bdpy_sparse_arrray"
	// blockWeights is how many weights are handed on at a time.
	blockWeights = 1 << 22
)

// weights is bdpy's W, [voxels, units...], either whole or as the coordinates of what is not zero.
type weights struct {
	where    string
	shape    []int
	variable *arrayfile.Variable
}

func withWeights(path string, use func(weights) error) error {
	file, err := arrayfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	v, err := file.Root.Field("W")
	if err != nil {
		return err
	}
	w := weights{v.Where, v.Shape, v}
	if v.Has(sparseMark) {
		w.shape, err = sparseShape(v)
	} else {
		err = v.Expect(arrayfile.Numbers)
	}
	if err != nil {
		return err
	}
	size := 1.0
	for _, length := range w.shape {
		size *= float64(length)
	}
	if len(w.shape) < 2 || size == 0 || size > float64(w.shape[0])*math.MaxInt32 {
		return ports.BadInput("%s has the shape %v, which is not voxels by units", w.where, w.shape)
	}
	return use(w)
}

// sparseParts gives the cells of a field, as hdf5storage stores a tuple, or the plain array that Julia stores.
func sparseParts(sparse *arrayfile.Variable, name string) ([]*arrayfile.Variable, error) {
	field, err := sparse.Field(name)
	if err != nil || field.Kind != arrayfile.Cells {
		return []*arrayfile.Variable{field}, err
	}
	return field.Cells()
}

func sparseShape(sparse *arrayfile.Variable) (shape []int, err error) {
	parts, err := sparseParts(sparse, "shape")
	for i := 0; err == nil && i < len(parts); i++ {
		var lengths []int
		lengths, err = readIndices(parts[i], math.MaxInt32)
		shape = append(shape, lengths...)
	}
	return shape, err
}

// blocks hands on the units in order, each block with its part of biases.
func (w weights) blocks(ctx context.Context, biases []float64, use func(first int, units ports.LinearUnits) error) error {
	perUnit, fill := w.shape[0], w.fillDense
	if w.variable.Has(sparseMark) {
		entries, err := w.readSparse(len(biases))
		if err != nil {
			return err
		}
		perUnit, fill = entries.most, entries.fill
	}
	first := 0
	for part := range slices.Chunk(biases, max(blockWeights/perUnit, 1)) {
		units := ports.LinearUnits{Weights: make([]float32, len(part)*perUnit), Biases: part}
		if err := fill(ctx, first, &units); err != nil {
			return err
		}
		if err := use(first, units); err != nil {
			return err
		}
		first += len(part)
	}
	return nil
}

func (w weights) fillDense(ctx context.Context, first int, units *ports.LinearUnits) error {
	voxels, byVoxel := w.shape[0], make([]float32, len(units.Weights))
	err := arrayfile.Rows(ctx, w.variable, w.variable.Len()/voxels, lists.Sequence(voxels), first, byVoxel)
	for unit := range units.Len() {
		for voxel := range voxels {
			units.Weights[unit*voxels+voxel] = byVoxel[voxel*units.Len()+unit]
		}
	}
	return err
}

// sparseEntries are in the order of their units. Those of a unit run from its start to the next's.
type sparseEntries struct {
	starts  []int
	voxels  []int32
	weights []float32
	// most is the longest run, and at least 1.
	most int
}

func (w weights) readSparse(units int) (*sparseEntries, error) {
	background, err := textsAt(w.variable, "background")
	if err == nil && !slices.Equal(background, []string{"0"}) {
		err = ports.BadInput("%s has the background %v, and only 0 is read", w.where, background)
	}
	if err != nil {
		return nil, err
	}
	stored, err := numbersAt(w.variable, "value")
	if err != nil {
		return nil, err
	}
	values, err := arrayfile.Values[float32](stored)
	if err != nil {
		return nil, err
	}
	voxelOf, unitOf, err := w.readCoordinates(len(values))
	if err != nil {
		return nil, err
	}
	e := &sparseEntries{starts: make([]int, units+1), voxels: make([]int32, len(values)), weights: make([]float32, len(values)), most: 1}
	for _, unit := range unitOf {
		e.starts[unit+1]++
	}
	for unit := range units {
		e.most = max(e.most, e.starts[unit+1])
		e.starts[unit+1] += e.starts[unit]
	}
	next := slices.Clone(e.starts)
	for i, unit := range unitOf {
		e.voxels[next[unit]], e.weights[next[unit]] = voxelOf[i], values[i]
		next[unit]++
	}
	return e, nil
}

// readCoordinates reads a list for each axis, and joins those after the first into units.
func (w weights) readCoordinates(count int) (voxelOf, unitOf []int32, err error) {
	parts, err := sparseParts(w.variable, "index")
	if err != nil {
		return nil, nil, err
	}
	voxelOf, unitOf = make([]int32, count), make([]int32, count)
	coordinates := make([]float64, count)
	for axis, length := range w.shape {
		var part *arrayfile.Variable
		first := 0
		switch {
		case len(parts) == 1 && slices.Equal(parts[0].Shape, []int{len(w.shape), count}):
			part, first = parts[0], axis*count
		case len(parts) == len(w.shape) && parts[axis].Len() == count:
			part = parts[axis]
		default:
			return nil, nil, ports.BadInput("%s is damaged: it does not have %d coordinates for each of its %d values", w.where, len(w.shape), count)
		}
		if err := arrayfile.Range(context.Background(), part, first, coordinates); err != nil {
			return nil, nil, err
		}
		into := unitOf
		if axis == 0 {
			into = voxelOf
		}
		for i, coordinate := range coordinates {
			if !(coordinate >= 0 && coordinate < float64(length)) {
				return nil, nil, ports.BadInput("%s is damaged: value %d lies at %v on axis %d of the shape %v", w.where, i+1, coordinate, axis+1, w.shape)
			}
			into[i] = into[i]*int32(length) + int32(coordinate)
		}
	}
	return voxelOf, unitOf, nil
}

// fill pads each unit with weights of zero.
func (e *sparseEntries) fill(ctx context.Context, first int, units *ports.LinearUnits) error {
	units.Voxels = make([]int32, len(units.Weights))
	for unit := range units.Len() {
		voxels, weights := units.Unit(unit)
		start, end := e.starts[first+unit], e.starts[first+unit+1]
		copy(voxels, e.voxels[start:end])
		copy(weights, e.weights[start:end])
	}
	return ctx.Err()
}
