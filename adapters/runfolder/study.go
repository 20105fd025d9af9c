package runfolder

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/percept-vision/percept/adapters/report"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

const (
	decodersFolder  = "decoders"
	decodedFolder   = "decoded_features"
	extractedFolder = "stimulus_features"
	scratchFolder   = "scratch"
)

// studyOutputs are the subfolders that hold results.
var studyOutputs = []string{decodersFolder, decodedFolder, generatorsFolder, reconstructionsFolder}

// ForStudy asks for the folder of either kind of study, in which to do some parts of its stages, or all.
func ForStudy(path, name string, stages [][]string, parts []string) (Request, error) {
	request := Request{Path: path, Name: name, Subfolders: append([]string{extractedFolder}, studyOutputs...), Pieces: parts}
	for _, part := range parts {
		stage := slices.IndexFunc(stages, func(names []string) bool { return slices.Contains(names, part) })
		if stage < 0 {
			return request, suggest.Unknown("part", part, slices.Concat(stages...))
		}
		for _, earlier := range slices.Concat(stages[:stage]...) {
			if !slices.Contains(parts, earlier) && !partFinished(path, earlier) {
				return request, ports.BadInput("the part %s needs %s, which is not finished in %q", part, earlier, path)
			}
		}
	}
	// Nothing else can be under way then, and a mistake in the config leaves the folder free.
	if slices.Contains(parts, study.Preparation) && !partFinished(path, study.Preparation) {
		request.Pieces = nil
	}
	return request, nil
}

// Rehearse begins a run in a temporary folder.
func Rehearse(resolved any, work func(*Folder) error) error {
	path, err := os.MkdirTemp("", "percept-check")
	if err != nil {
		return ports.BadInput("no temporary folder can be made; set TMPDIR to one that can be written: %w", err)
	}
	defer os.RemoveAll(path)
	folder, err := Open(Request{Path: path})
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Begin(resolved); err != nil {
		return err
	}
	return work(folder)
}

// StudyFolder is a pipeline.Archive. Below each of its subfolders, the order is bdpy's.
type StudyFolder struct {
	*Folder
	plugins Watched
}

// With names the plugins of the work in the folder.
func (f *Folder) With(plugins Watched) StudyFolder { return StudyFolder{f, plugins} }

// Extracted implements study.Archive.
func (f StudyFolder) Extracted(name string) string {
	return filepath.Join(f.Path(), extractedFolder, name)
}

// Scratch implements study.Archive.
func (f StudyFolder) Scratch(name string) string {
	return filepath.Join(f.Path(), resumeFolder, scratchFolder, name)
}

// Decoder implements study.Archive.
func (f StudyFolder) Decoder(cell study.Cell) string {
	return filepath.Join(f.Path(), decodersFolder, cell.Layer, cell.Subject, cell.Area+".decoder")
}

// Decoded implements study.Archive.
func (f StudyFolder) Decoded(cell study.Cell, trials study.Trials) string {
	return filepath.Join(f.Path(), decodedFolder, string(trials), cell.Layer, cell.Subject, cell.Area)
}

// Clear implements study.Archive.
func (StudyFolder) Clear(path string) error { return os.RemoveAll(path) }

// Sync implements study.Archive.
func (StudyFolder) Sync(path string) error { return wholefile.SyncTree(path) }

// FinishStudy stores the results.
func (f StudyFolder) FinishStudy(found study.Results) error {
	return f.Finish(func() error { return report.WriteStudy(f.Path(), found, string(f.config)) })
}

// Study begins a resolved config, and does its work.
func (f StudyFolder) Study(resolved any, work func(StudyFolder) error) error {
	if err := f.Begin(resolved); err != nil {
		return err
	}
	err := work(f)
	f.abandon(err)
	return err
}

// Work is a study of either kind whose data is open, with results R.
type Work[R any] interface {
	Work(ctx context.Context) error
	Results(ctx context.Context) (R, error)
}

// Conduct reads a finished study's results, which are of some version. Of another it does what is left and,
// if it gathers, has finish store the results.
func Conduct[R any](ctx context.Context, f StudyFolder, work Work[R], version int, gathers bool, finish func(StudyFolder, R) error) (found R, err error) {
	// The study has pinned its data by now, but perhaps not all its plugins.
	if err := f.Pin(nil); err != nil {
		return found, err
	}
	if f.finished {
		err = readJSON(f.place(report.ResultsFile), version, &found)
		return found, err
	}
	if err := work.Work(ctx); err != nil || !gathers {
		return found, err
	}
	if found, err = work.Results(ctx); err != nil {
		return found, err
	}
	return found, finish(f, found)
}

// abandon takes back what prepared for a study that this process began, if a mistake ended it before
// anything was trained or fitted. Close then leaves the folder free for the corrected config.
func (f StudyFolder) abandon(cause error) {
	hasResult := f.hasWorked || slices.ContainsFunc(studyOutputs, func(name string) bool { return holdsFile(f.place(name)) })
	if isMistake(cause) && f.began && f.isAlone() && !hasResult {
		_ = os.RemoveAll(f.place(resumeFolder))
		_ = os.RemoveAll(f.Extracted(""))
	}
}

// isMistake is false for an error that the same command may get past.
func isMistake(err error) bool {
	return ports.IsBadInput(err) && !errors.As(err, new(ports.Shortage)) && !errors.Is(err, context.Canceled)
}

func isStudy(folder string) bool {
	var head struct{ Kind string }
	file, err := os.Open(filepath.Join(folder, report.ResultsFile))
	if err != nil {
		return false
	}
	defer file.Close()
	return json.NewDecoder(io.LimitReader(file, maxJSONBytes)).Decode(&head) == nil && (head.Kind == study.Kind || head.Kind == pipeline.Kind)
}
