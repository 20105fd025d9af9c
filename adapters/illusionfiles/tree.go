package illusionfiles

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/core/findings"
	"github.com/percept-vision/percept/core/illusion"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// baselinePrefix is the authors' name for what is reconstructed from a stimulus's true features.
const baselinePrefix = "stimulus_feature"

const layout = "SUBJECT/AREA/recon_image_normalized-STIMULUS_trialNN.tiff"

// Tree is a folder of reconstructions, in SUBJECT/AREA/ or, if they are no subject's, in AREA/.
type Tree struct {
	// Trials are not yet measured.
	Trials []findings.Trial
	// Baselines are the areas that were asked for, and those that are named as such.
	Baselines []string
	// Warnings tell of pictures that were left out.
	Warnings []string
}

// OpenTree lists the trials, and reads no picture.
func OpenTree(ctx context.Context, folder string, baselines []string) (Tree, error) {
	files, err := datasets.FindPictures(ctx, []string{folder})
	if err != nil {
		return Tree{}, err
	}
	type identity struct {
		findings.Place
		stimulus string
		number   int
		numbered bool
	}
	tree, taken := Tree{Baselines: slices.Clone(baselines)}, map[identity]string{}
	var areas, others []string
	for _, file := range files {
		stimulus, known := illusion.InName(file)
		if !known {
			others = append(others, file)
			continue
		}
		t := findings.Trial{Stimulus: stimulus, Number: illusion.TrialInName(file), File: file}
		if t.Place, err = placeOf(folder, file); err != nil {
			return Tree{}, err
		}
		id := identity{t.Place, stimulus.Name, t.Number, illusion.HasTrial(file)}
		if twin := taken[id]; twin != "" {
			return Tree{}, ports.BadInput("%q and %q are the same trial, which must count once: remove one, or number them _trial01, _trial02 and so on", twin, file)
		}
		taken[id], tree.Trials = file, append(tree.Trials, t)
		if !slices.Contains(areas, t.Area) {
			if areas = append(areas, t.Area); strings.HasPrefix(strings.ToLower(t.Area), baselinePrefix) {
				tree.Baselines = append(tree.Baselines, t.Area)
			}
		}
	}
	averages := tree.dropAverages()
	if !slices.ContainsFunc(tree.Trials, func(t findings.Trial) bool { return t.Subject != "" }) {
		return Tree{}, ports.BadInput("%q holds no subject's reconstructions of the illusion stimuli: they belong in %s", folder, layout)
	}
	for _, name := range baselines {
		if !slices.Contains(areas, name) {
			return Tree{}, suggest.Unknown("baseline area", name, areas)
		}
	}
	if len(others) > 0 {
		tree.Warnings = []string{fmt.Sprintf("Pictures whose names tell no illusion stimulus are left out: %d, such as %q.", len(others), others[0])}
	}
	if len(averages) > 0 {
		tree.Warnings = append(tree.Warnings, fmt.Sprintf("Pictures with no trial number, beside numbered trials of their stimulus, are taken for averages and left out: %d, such as %q.", len(averages), averages[0]))
	}
	return tree, nil
}

// dropAverages gives the files that it drops. An average of trials would count them twice, and is less noisy than any.
func (tree *Tree) dropAverages() (files []string) {
	type series struct {
		findings.Place
		stimulus string
	}
	numbered := map[series]bool{}
	for _, t := range tree.Trials {
		if t.Number > 0 {
			numbered[series{t.Place, t.Stimulus.Name}] = true
		}
	}
	tree.Trials = slices.DeleteFunc(tree.Trials, func(t findings.Trial) bool {
		isAverage := numbered[series{t.Place, t.Stimulus.Name}] && !illusion.HasTrial(t.File)
		if isAverage {
			files = append(files, t.File)
		}
		return isAverage
	})
	return files
}

func placeOf(root, file string) (findings.Place, error) {
	below, err := filepath.Rel(root, file)
	switch parts := strings.Split(filepath.ToSlash(below), "/"); {
	case err != nil:
		return findings.Place{}, err
	case len(parts) == 2:
		return findings.Place{Area: parts[0]}, nil
	case len(parts) == 3:
		return findings.Place{Subject: parts[0], Area: parts[1]}, nil
	}
	return findings.Place{}, ports.BadInput("%q is not in a subject's area: below %q, a picture belongs in %s", file, root, layout)
}
