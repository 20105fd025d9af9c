package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/percept-vision/percept/core/decoding"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/ports"
)

// joined is several files of one subject's brain data, end to end. Its columns are the voxels of
// all the areas, which must be the same in every file, though labels may stand in other columns.
type joined struct {
	files []joinedFile
	// fileOf has the file of each sample.
	fileOf    []int
	selectors []string
	areas     [][]int
	// sites has each area's in the first file.
	sites []ports.Site
}

type joinedFile struct {
	ports.Brain
	name    string
	first   int
	columns []int
}

// add appends a file's first samples.
func (j *joined) add(name string, brain ports.Brain, samples int, areas []Area) (err error) {
	own, selectors := make([][]int, len(areas)), make([]string, len(areas))
	sites := make([]ports.Site, len(areas))
	for a, area := range areas {
		selectors[a] = area.selector()
		if own[a], err = brain.Select(selectors[a]); err != nil {
			return fmt.Errorf("area %s: %w", area.Name, err)
		}
		if sites[a], err = decoding.Locate(brain, own[a]); err != nil {
			return err
		}
	}
	file := joinedFile{brain, name, len(j.fileOf), lists.Distinct(own...)}
	for a, area := range own {
		own[a] = make([]int, len(area))
		for i, column := range area {
			own[a][i], _ = slices.BinarySearch(file.columns, column)
		}
	}
	if j.files == nil {
		j.selectors, j.areas, j.sites = selectors, own, sites
	}
	for a, area := range areas {
		if len(own[a]) != len(j.areas[a]) {
			return ports.BadInput("area %s has %d voxels here, and %d in %s", area.Name, len(own[a]), len(j.areas[a]), j.files[0].name)
		}
		if err := decoding.SameVoxels(j.sites[a], sites[a]); err != nil {
			return fmt.Errorf("area %s has other voxels in %s than in %s: %w", area.Name, name, j.files[0].name, err)
		}
	}
	if !slices.EqualFunc(own, j.areas, slices.Equal) {
		return ports.BadInput("the areas have other voxels here than in %s", j.files[0].name)
	}
	j.fileOf, j.files = append(j.fileOf, slices.Repeat([]int{len(j.files)}, samples)...), append(j.files, file)
	return nil
}

func (j *joined) voxels() []int { return lists.Sequence(len(j.files[0].columns)) }

func (j *joined) Samples() int { return len(j.fileOf) }

// Keys is empty: a subject's trials have the labels.
func (j *joined) Keys() []string { return nil }

func (j *joined) Labels(key string) ([]string, error) {
	return nil, fmt.Errorf("joined brain data has no key %q", key)
}

func (j *joined) Select(selector string) ([]int, error) {
	if at := slices.Index(j.selectors, selector); at >= 0 {
		return j.areas[at], nil
	}
	return nil, fmt.Errorf("joined brain data has no area %q", selector)
}

func (j *joined) Read(ctx context.Context, rows, columns []int, into []float64) error {
	for len(rows) > 0 {
		at := j.fileOf[rows[0]]
		file := j.files[at]
		var own []int
		for ; len(rows) > 0 && j.fileOf[rows[0]] == at; rows = rows[1:] {
			own = append(own, rows[0]-file.first)
		}
		size := len(own) * len(columns)
		if err := file.Read(ctx, own, lists.Pick(file.columns, columns), into[:size]); err != nil {
			return err
		}
		into = into[size:]
	}
	return nil
}

// Close leaves the files to the library that opened them.
func (j *joined) Close() error { return nil }

// place says where a sample is stored.
func (j *joined) place(sample int) string {
	file := j.files[j.fileOf[sample]]
	return fmt.Sprintf("sample %d of %s", sample-file.first+1, file.name)
}
