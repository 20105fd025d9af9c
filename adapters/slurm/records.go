// Package slurm runs jobs on a Slurm cluster, as job arrays. It needs no accounting: what it
// submitted and how each job ended are kept beside the results.
package slurm

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

const (
	// Folder is below that of the results. No run of a matrix can have its name.
	Folder = "jobs.slurm"

	recordVersion = 1
	recordFile    = "jobs.yaml"
	scriptFile    = "job.sh"

	// A task's files are named after its index.
	logSuffix       = ".log"
	outcomeSuffix   = ".outcome"
	cancelledSuffix = ".cancelled"
)

// Executor implements ports.Executor.
type Executor struct {
	// Results is the folder of the experiment.
	Results string
	// Finished tells whether that folder holds all that a job makes.
	Finished func(ports.Job) bool
	// Title names the jobs in Slurm's queue.
	Title string
	// Programs has this program and then those that it looks for beside itself.
	Programs []string
	// Command has the arguments that make the program call Supervise with one more, an array's folder.
	Command []string

	isInJob bool
}

// array is one call of sbatch, in a numbered folder.
type array struct {
	Version int `yaml:"version"`
	// Name and ID are Slurm's. There is no ID until sbatch has answered.
	Name   string      `yaml:"name"`
	ID     string      `yaml:"id"`
	Jobs   []ports.Job `yaml:"jobs"`
	folder string
}

func (a *array) save() error { return writeYAML(filepath.Join(a.folder, recordFile), a) }

func readArray(folder string) (*array, error) {
	a, path := &array{folder: folder}, filepath.Join(folder, recordFile)
	err := readYAML(path, a)
	if a.Version > recordVersion || err == nil && a.Version != recordVersion {
		err = ports.BadInput("%q has version %d, but this program reads version %d", path, a.Version, recordVersion)
	}
	return a, err
}

// numbers lists the arrays' folders, oldest first.
func (e *Executor) numbers() (numbers []int, err error) {
	entries, err := os.ReadDir(filepath.Join(e.Results, Folder))
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	// Results that were made elsewhere have no jobs.
	if _, absent := os.Stat(e.Results); absent != nil || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, ports.BadInput("%q is no folder of results: %w", e.Results, cmp.Or(absent, err))
	}
	return slices.Sorted(slices.Values(numbers)), nil
}

func (e *Executor) folderOf(number int) string {
	return filepath.Join(e.Results, Folder, strconv.Itoa(number))
}

// task is one job of an array.
type task struct {
	*array
	index int
}

func (t task) job() ports.Job { return t.Jobs[t.index] }

func (t task) path(suffix string) string {
	return filepath.Join(t.folder, strconv.Itoa(t.index)+suffix)
}

func (t task) isCancelled() bool {
	_, err := os.Stat(t.path(cancelledSuffix))
	return err == nil
}

// tasks has the latest of each job, with the one that gathers last.
func (e *Executor) tasks() (tasks []task, err error) {
	numbers, err := e.numbers()
	places := map[string]int{}
	for _, number := range numbers {
		a, err := readArray(e.folderOf(number))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		for index, job := range a.Jobs {
			if _, known := places[job.Name]; !known {
				places[job.Name], tasks = len(tasks), append(tasks, task{})
			}
			tasks[places[job.Name]] = task{a, index}
		}
	}
	last := map[bool]int{true: 1}
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(last[a.job().Gathers], last[b.job().Gathers]) })
	return tasks, err
}

// outcome is what a task says of itself.
type outcome struct {
	State ports.JobState `yaml:"state"`
	Cause string         `yaml:"cause,omitempty"`
	// Restarts is Slurm's count. Stops and Kills count the times that the task requeued itself.
	Restarts int `yaml:"restarts"`
	Stops    int `yaml:"stops"`
	Kills    int `yaml:"kills"`
}

// outcome has no state if the task never started.
func (t task) outcome() (o outcome) {
	_ = readYAML(t.path(outcomeSuffix), &o)
	return o
}

func (t task) record(o outcome) error { return writeYAML(t.path(outcomeSuffix), o) }

func writeYAML(path string, document any) error {
	text, err := yaml.Marshal(document)
	if err != nil {
		return err
	}
	return wholefile.WriteBytes(path, text)
}

func readYAML(path string, document any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := yaml.Unmarshal(text, document); err != nil {
		return ports.BadInput("%q is damaged: %w", path, err)
	}
	return nil
}
