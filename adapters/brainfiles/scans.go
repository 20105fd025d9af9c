package brainfiles

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/scans"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/preprocess"
	"github.com/percept-vision/percept/ports"
)

// trialNumbers are the labels that preprocessed scans have beside the stimulus, under bdpy's keys.
var trialNumbers = []struct {
	key string
	of  func(preprocess.Trial) int
}{
	{"Session", func(t preprocess.Trial) int { return t.Session }},
	{ports.RunKey, func(t preprocess.Trial) int { return t.Run }},
	{"Block", func(t preprocess.Trial) int { return t.Block }},
}

// describeScans opens a description of scans, and tells of the runs that it leaves out.
func (f Files) describeScans(path string, sets []string) (*scans.Scans, error) {
	s, err := scans.Open(path, sets)
	if err != nil {
		return nil, err
	}
	for _, sentence := range slices.Concat(s.Exclusions(), s.Warnings) {
		if f.Warn != nil {
			f.Warn(path + ": " + sentence)
		}
	}
	return s, nil
}

func (f Files) compute(ctx context.Context, s *scans.Scans, put func(first int, samples []float64) error) error {
	if f.Progress == nil {
		return s.Compute(ctx, len(s.Voxels), put)
	}
	task := ports.Counting(f.Progress, "trials").Start("Preprocessing", len(s.Trials))
	defer task.End()
	return s.Compute(ctx, len(s.Voxels), func(first int, samples []float64) error {
		task.Advance(len(samples) / len(s.Voxels))
		return put(first, samples)
	})
}

// openScans takes the location's options as keys of the description. The runs are read when the first sample is.
func (f Files) openScans(at Location) (ports.Brain, error) {
	if at.Variable != "" || at.Transposed {
		return nil, ports.BadInput("%s describes scans, which have no variables: only KEY=VALUE may follow its name, after a comma", at.Path)
	}
	var sets []string
	for _, key := range slices.Sorted(maps.Keys(at.Options)) {
		if !slices.Contains(tableOptions, key) {
			sets = append(sets, key+"="+at.Options[key])
		}
	}
	s, err := f.describeScans(at.Path, sets)
	if err != nil {
		return nil, err
	}
	t, err := f.scansTable(at.Path, s)
	if err != nil {
		return nil, err
	}
	return t, t.applyOptions(at)
}

// Preprocess saves described scans as BData. Sets, each "key=value", override the description.
func (f Files) Preprocess(ctx context.Context, path string, sets []string, out string) (*scans.Scans, error) {
	if extension := strings.ToLower(filepath.Ext(out)); extension != ".h5" && extension != ".hdf5" {
		return nil, ports.BadInput("the samples are saved as BData, so %q must end in .h5", out)
	}
	s, err := f.describeScans(path, sets)
	if err != nil {
		return nil, err
	}
	t, err := f.scansTable(path, s)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	return s, WriteBData(ctx, out, t, voxelMarks(s.Area))
}

// voxelMarks are the regions, positions and indices, under bdpy's keys.
func voxelMarks(area scans.Area) map[string][]float64 {
	marks := map[string][]float64{}
	for _, region := range area.Regions {
		marks[region.Name] = make([]float64, len(area.Voxels))
		for _, column := range region.Columns {
			marks[region.Name][column] = 1
		}
	}
	for axis, indexKey := range []string{"voxel_i", "voxel_j", "voxel_k"} {
		for _, voxel := range area.Voxels {
			marks[positionKeys[axis]] = append(marks[positionKeys[axis]], area.Position(voxel)[axis])
			marks[indexKey] = append(marks[indexKey], float64(area.Indices(voxel)[axis]))
		}
	}
	return marks
}

func (f Files) scansTable(path string, s *scans.Scans) (*table, error) {
	file, err := arrayfile.Computed(path, len(s.Trials), len(s.Voxels), func(ctx context.Context, put func(int, []float64) error) error {
		return f.compute(ctx, s, put)
	})
	if err != nil {
		return nil, err
	}
	regions := map[string][]int{voxelKey: lists.Sequence(len(s.Voxels))}
	for _, region := range s.Regions {
		regions[region.Name] = region.Columns
	}
	marks := voxelMarks(s.Area)
	return &table{
		file: file, values: file.Root, samples: len(s.Trials), shape: []int{len(s.Voxels)},
		labels: trialLabels(s.Trials), regions: func() (map[string][]int, error) { return regions, nil },
		coordinate: func(axis int) ([]float64, error) { return marks[positionKeys[axis]], nil },
	}, nil
}

func trialLabels(trials []preprocess.Trial) map[string]labelSource {
	each := func(label func(preprocess.Trial) string) labelSource {
		labels := make([]string, len(trials))
		for i, trial := range trials {
			labels[i] = label(trial)
		}
		return func() ([]string, error) { return labels, nil }
	}
	sources := map[string]labelSource{ports.StimulusKey: each(func(t preprocess.Trial) string { return t.Label })}
	for _, number := range trialNumbers {
		sources[number.key] = each(func(t preprocess.Trial) string { return strconv.Itoa(number.of(t)) })
	}
	return sources
}
