package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/results"
)

const (
	samplesFolder  = "report-samples"
	samplesFile    = "samples.json"
	samplesVersion = 1
)

// sampleIndex describes the pictures beside it, which it names by their files.
type sampleIndex struct {
	Version int           `json:"version"`
	Samples []sampleEntry `json:"samples"`
}

type sampleEntry struct {
	Caption  string       `json:"caption"`
	Form     string       `json:"form"`
	Truth    string       `json:"truth"`
	Answer   string       `json:"answer"`
	Stimulus string       `json:"stimulus"`
	Edges    string       `json:"edges,omitempty"`
	GradCAM  []layerEntry `json:"gradcam,omitempty"`
}

type layerEntry struct {
	Layer string `json:"layer"`
	File  string `json:"file"`
}

func writeSamples(folder string, samples []results.Sample) error {
	err := wholefile.MakeFolder(folder)
	index := sampleIndex{Version: samplesVersion}
	for i, sample := range samples {
		write := func(what string, p picture.Picture) string {
			name := fmt.Sprintf("%02d-%s.png", i+1, what)
			var encoded []byte
			if err == nil {
				encoded, err = imagefile.EncodePNG(p)
			}
			if err == nil {
				err = wholefile.WriteBytes(filepath.Join(folder, name), encoded)
			}
			return name
		}
		entry := sampleEntry{Caption: sample.Caption, Form: sample.Form, Truth: sample.Truth, Answer: sample.Answer, Stimulus: write("stimulus", sample.Stimulus)}
		if sample.Edges != nil {
			entry.Edges = write("edges", *sample.Edges)
		}
		for j, explanation := range sample.Explanations {
			entry.GradCAM = append(entry.GradCAM, layerEntry{explanation.Layer, write(fmt.Sprint("gradcam-", j+1), explanation.Picture)})
		}
		index.Samples = append(index.Samples, entry)
	}
	if err != nil {
		return err
	}
	return writeJSON(filepath.Join(folder, samplesFile), index)
}

// readSamples gives none for a run that stored none.
func readSamples(folder string) (samples []results.Sample, err error) {
	var index sampleIndex
	if err := readJSON(filepath.Join(folder, samplesFile), samplesVersion, &index); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	read := func(name string) (p picture.Picture) {
		if err == nil {
			p, err = imagefile.Read(filepath.Join(folder, filepath.Base(name)))
		}
		return p
	}
	for _, entry := range index.Samples {
		sample := results.Sample{Caption: entry.Caption, Form: entry.Form, Truth: entry.Truth, Answer: entry.Answer, Stimulus: read(entry.Stimulus)}
		if entry.Edges != "" {
			sample.Edges = new(read(entry.Edges))
		}
		for _, layer := range entry.GradCAM {
			sample.Explanations = append(sample.Explanations, results.Explanation{Layer: layer.Layer, Picture: read(layer.File)})
		}
		samples = append(samples, sample)
	}
	return samples, err
}
