package scans

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/percept-vision/percept/adapters/bids"
	"github.com/percept-vision/percept/adapters/textfile"
	"github.com/percept-vision/percept/core/preprocess"
)

const (
	descriptionVersion = 1
	// Kind is that of a description of scans.
	Kind = "scans"
	// maxDescriptionBytes leaves room for thousands of runs.
	maxDescriptionBytes = 1 << 20
)

// description is the YAML file that says where scans are, and how they become samples.
type description struct {
	Version int    `yaml:"version"`
	Kind    string `yaml:"kind"`

	BIDS     string `yaml:"bids"`
	FMRIPrep string `yaml:"fmriprep"`
	Subject  string `yaml:"subject"`
	Session  names  `yaml:"session"`
	Task     names  `yaml:"task"`
	Space    string `yaml:"space"`
	Runs     []struct {
		Bold      string `yaml:"bold"`
		Events    string `yaml:"events"`
		Confounds string `yaml:"confounds"`
	} `yaml:"runs"`

	Mask *mask           `yaml:"mask"`
	ROIs map[string]mask `yaml:"rois"`

	RepetitionTime      float64 `yaml:"repetition_time"`
	Regress             names   `yaml:"regress"`
	bids.Labelling      `yaml:",inline"`
	preprocess.Settings `yaml:",inline"`

	// folder is where relative paths start.
	folder string
}

func defaults() description {
	return description{
		Version: descriptionVersion, Kind: Kind,
		Regress: bids.Motion, Labelling: bids.Labelling{Rest: []string{"rest"}}, Settings: preprocess.PaperSettings(),
	}
}

// Defaults is a description that gives no key, from which its schema is made.
func Defaults() any { return defaults() }

// names takes a lone name as a list of one.
type names []string

func (n *names) UnmarshalYAML(decode func(any) error) error {
	var one string
	if decode(&one) == nil {
		*n = names{one}
		return nil
	}
	return decode((*[]string)(n))
}

// mask is a file's name, or that and the values of an atlas.
type mask struct {
	File   string `yaml:"file"`
	Values []int  `yaml:"values"`
}

func (m *mask) UnmarshalYAML(decode func(any) error) error {
	type section mask
	if decode(&m.File) == nil {
		m.Values = nil
		return nil
	}
	return decode((*section)(m))
}

// IsDescription tells a description of scans from brain data by its name.
func IsDescription(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

func readDescription(path string, sets []string) (*description, error) {
	if !IsDescription(path) {
		return nil, errors.New("scans are given by a .yaml file that lists their runs and masks: `percept preprocess --help` has an example")
	}
	d := new(defaults())
	d.folder = filepath.Dir(path)
	text, err := textfile.Read(path, maxDescriptionBytes)
	if err != nil {
		return nil, err
	}
	if err := d.overlay(text); err != nil {
		return nil, err
	}
	for _, set := range sets {
		key, value, ok := strings.Cut(set, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not key=value", set)
		}
		for _, name := range slices.Backward(strings.Split(key, ".")) {
			value = fmt.Sprintf("%q:\n  %s", name, strings.ReplaceAll(value, "\n", "\n  "))
		}
		if err := d.overlay(value); err != nil {
			return nil, fmt.Errorf("%s: %w", set, err)
		}
	}
	return d, d.check()
}

var unknownField = regexp.MustCompile(`field (.*) not found in type .*`)

func (d *description) overlay(text string) error {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	for {
		err := decoder.Decode(d)
		// Another version or kind has other keys, so this is the error to give first.
		if d.Version != descriptionVersion || d.Kind != Kind {
			return fmt.Errorf("it is of kind %q and version %d, but a description of scans is of kind %q and version %d", d.Kind, d.Version, Kind, descriptionVersion)
		}
		if faults, ok := errors.AsType[*yaml.TypeError](err); ok {
			return errors.New(unknownField.ReplaceAllString(faults.Errors[0], `unknown key "$1"`))
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (d *description) check() error {
	chooses := d.FMRIPrep+d.Subject+d.Space != "" || len(d.Task)+len(d.Session) > 0
	switch {
	case (d.BIDS == "") == (len(d.Runs) == 0):
		return errors.New("give either bids, the folder of the data set, or runs, a list of {bold, events, confounds}")
	case d.BIDS == "" && chooses:
		return errors.New("fmriprep, subject, session, task and space choose from bids, and do not go with runs")
	case d.Mask == nil && len(d.ROIs) == 0:
		return errors.New("give mask, a NIfTI file, or rois, such as {V1: v1.nii.gz}")
	}
	for i, run := range d.Runs {
		if run.Bold == "" || run.Events == "" {
			return fmt.Errorf("run %d needs both bold and events", i+1)
		}
	}
	return nil
}

// path is where a path in the description leads.
func (d *description) path(given string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(given, "~/") {
		return filepath.Join(home, given[2:])
	}
	if given == "" || filepath.IsAbs(given) {
		return given
	}
	return filepath.Join(d.folder, given)
}
