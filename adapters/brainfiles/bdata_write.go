package brainfiles

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/percept-vision/percept/adapters/hdf5"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// bdataRows is how many rows are written at a time.
const bdataRows = 64

// WriteBData stores a brain's voxels and all its labels as BData, at a path that is free. marks has
// further keys, with a number for each voxel: 1 for a region's members, or a coordinate.
func WriteBData(ctx context.Context, path string, brain ports.Brain, marks map[string][]float64) error {
	if err := cmp.Or(wholefile.CheckFree(path), hdf5.Load()); err != nil {
		return err
	}
	var d draft
	if err := d.begin(path, draftBeside(path)); err != nil {
		return err
	}
	defer func() { _ = d.end() }()
	pending := d.file("bdata")
	file, err := hdf5.Create(pending)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := cmp.Or(fillBData(ctx, file, brain, marks), file.Close()); err != nil {
		return err
	}
	return d.deliver(move{pending, filepath.Base(path)})
}

func fillBData(ctx context.Context, file *hdf5.Writer, brain ports.Brain, marks map[string][]float64) error {
	voxels, err := brain.Select("")
	if err != nil {
		return err
	}
	labelKeys := brain.Keys()
	width := len(voxels) + len(labelKeys)
	if err := writeMetadata(file, len(voxels), labelKeys, marks); err != nil {
		return err
	}
	file.Group("vmap")
	numbers := make([][]float64, len(labelKeys))
	for i, key := range labelKeys {
		labels, err := brain.Labels(key)
		if err != nil {
			return err
		}
		numbers[i] = numberLabels(file, key, labels)
	}
	write := file.Matrix("dataset", brain.Samples(), width)
	activity, block := make([]float64, bdataRows*len(voxels)), make([]float64, 0, bdataRows*width)
	for rows := range slices.Chunk(lists.Sequence(brain.Samples()), bdataRows) {
		if err := brain.Read(ctx, rows, voxels, activity[:len(rows)*len(voxels)]); err != nil {
			return err
		}
		block = block[:0]
		for i, row := range rows {
			block = append(block, activity[i*len(voxels):][:len(voxels)]...)
			for _, column := range numbers {
				block = append(block, column[row])
			}
		}
		if err := write(rows[0], block); err != nil {
			return err
		}
	}
	return nil
}

func writeMetadata(file *hdf5.Writer, voxels int, labelKeys []string, marks map[string][]float64) error {
	keys := slices.Concat(labelKeys, []string{voxelKey}, slices.Sorted(maps.Keys(marks)))
	width := voxels + len(labelKeys)
	values := slices.Repeat([]float64{math.NaN()}, len(keys)*width)
	for i, key := range keys {
		switch row := values[i*width:][:width]; {
		case i < len(labelKeys):
			row[voxels+i] = 1
		case key == voxelKey:
			copy(row, slices.Repeat([]float64{1}, voxels))
		case len(marks[key]) != voxels:
			return fmt.Errorf("%s has %d marks for %d voxels", key, len(marks[key]), voxels)
		default:
			copy(row, marks[key])
		}
	}
	file.Group("metadata")
	file.Strings("metadata/key", []int{len(keys)}, keys...)
	file.Strings("metadata/description", []int{len(keys)}, make([]string, len(keys))...)
	return file.Matrix("metadata/value", len(keys), width)(0, values)
}

// numberLabels keeps labels that are numbers. Others, and stimuli, which bdpy looks up by name, get a label map.
func numberLabels(file *hdf5.Writer, key string, labels []string) []float64 {
	numbers, plain := make([]float64, len(labels)), key != ports.StimulusKey
	for i, label := range labels {
		if numbers[i] = math.NaN(); label != ports.NoLabel {
			numbers[i], _ = strconv.ParseFloat(label, 64)
			plain = plain && strconv.FormatFloat(numbers[i], 'f', -1, 64) == label && !math.IsNaN(numbers[i])
		}
	}
	if plain {
		return numbers
	}
	file.Group("vmap/" + key)
	known := map[string]float64{ports.NoLabel: math.NaN()}
	for i, label := range labels {
		if _, found := known[label]; !found {
			known[label] = float64(len(known))
			file.Strings(fmt.Sprintf("vmap/%s/%.1f", key, known[label]), nil, label)
		}
		numbers[i] = known[label]
	}
	return numbers
}
