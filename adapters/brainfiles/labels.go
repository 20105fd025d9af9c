package brainfiles

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/adapters/textfile"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

const (
	labelsOption, runsOption = "labels", "runs"

	mostLabelBytes = 64 << 20
)

// standardKeys have the option that gives each, and the names that give it otherwise, in any letter case.
var standardKeys = []struct {
	key, option string
	names       []string
}{
	{ports.StimulusKey, labelsOption, []string{ports.StimulusKey, "labels"}},
	{ports.RunKey, runsOption, []string{"run", "runs"}},
}

func isLabelName(name string) bool {
	return slices.Contains(standardKeys[0].names, strings.ToLower(name))
}

// sidecar is the text file beside an array that holds its labels or its runs.
func sidecar(path, option string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + "." + option + ".txt"
}

// chooseLabels settles what the standard keys mean.
func (t *table) chooseLabels(at Location) error {
	for _, standard := range standardKeys {
		name, given := at.Options[standard.option]
		if !given {
			name = t.usualSource(standard.key, standard.names)
			if beside, err := os.Stat(sidecar(at.Path, standard.option)); name == "" && err == nil {
				name = beside.Name()
			}
		}
		if name == "" {
			delete(t.labels, standard.key)
			continue
		}
		source, err := t.labelSource(at, name)
		if err != nil {
			return err
		}
		t.labels[standard.key] = source
	}
	for key, source := range t.labels {
		once := sync.OnceValues(source)
		t.labels[key] = func() ([]string, error) {
			labels, err := once()
			return slices.Clone(labels), err
		}
	}
	return nil
}

func (t *table) usualSource(key string, names []string) string {
	if t.labels[key] != nil {
		return key
	}
	for _, name := range names {
		for _, known := range t.Keys() {
			if strings.EqualFold(known, name) {
				return known
			}
		}
	}
	return ""
}

// labelSource takes a name as a key, a variable, or a file.
func (t *table) labelSource(at Location, name string) (labelSource, error) {
	if source := t.labels[name]; source != nil {
		return source, nil
	}
	var labels []string
	variable, err := t.file.Root.Field(name)
	path, found := at.Find(name)
	switch {
	case err == nil:
		labels, err = t.variableLabels(variable)
	case found:
		if labels, err = readLabelFile(path); err == nil {
			err = t.checkCount(path, labels)
		}
	case len(t.labels) == 0 || filepath.Ext(name) == ".txt":
		err = ports.BadInput("%s: the labels %q are neither one of its variables nor a file", at.Path, name)
	default:
		err = fmt.Errorf("%s: %w", at.Path, suggest.Unknown("label key", name, t.Keys()))
	}
	return func() ([]string, error) { return labels, nil }, err
}

func (t *table) variableLabels(v *arrayfile.Variable) ([]string, error) {
	labels, err := vectorTexts(v)
	if err == nil {
		err = t.checkCount(v.Where, labels)
	}
	return labels, err
}

func (t *table) checkCount(where string, labels []string) error {
	advice := `name other labels with ",labels=NAME", or none with ",labels="`
	switch len(labels) {
	case t.samples:
		return nil
	case t.width():
		advice = "if the samples are its columns, add .T to the variable's name"
	case t.samples + 1:
		advice = fmt.Sprintf("if %.40q is a heading, remove it", labels[0])
	}
	return ports.BadInput("%s has %d labels, and %s has %d samples: %s", where, len(labels), t.values.Where, t.samples, advice)
}

func vectorTexts(v *arrayfile.Variable) ([]string, error) {
	if !v.IsVector() {
		return nil, ports.BadInput("%s has the shape %v, and labels are a list", v.Where, v.Shape)
	}
	return v.Texts()
}

// readLabelFile reads an .npy list, or text with one label a line.
func readLabelFile(path string) ([]string, error) {
	if strings.EqualFold(filepath.Ext(path), ".npy") {
		file, err := arrayfile.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return vectorTexts(file.Root)
	}
	text, err := textfile.Read(path, mostLabelBytes)
	if err != nil {
		return nil, ports.BadInput("%s: %w", path, err)
	}
	if strings.ContainsRune(text, 0) {
		return nil, ports.BadInput("%s is not text with one label a line", path)
	}
	var labels []string
	for line := range strings.FieldsFuncSeq(text, func(letter rune) bool { return letter == '\n' || letter == '\r' }) {
		if label := strings.TrimSpace(line); label != "" {
			labels = append(labels, label)
		}
	}
	return labels, nil
}
