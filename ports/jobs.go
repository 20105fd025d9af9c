package ports

import "context"

// Job is a piece of an experiment that one process does. It holds its config, so it means the same
// whenever and wherever it runs.
type Job struct {
	// Name is unique among the jobs of one folder of results.
	Name string `yaml:"name" json:"name"`
	// Stage is shared by jobs that can start together.
	Stage string `yaml:"stage" json:"stage"`
	// Needs names jobs of earlier stages, without which this one is skipped.
	Needs []string `yaml:"needs,flow,omitempty" json:"needs,omitempty"`
	// Gathers marks the job that compares a matrix's runs once all have ended, well or not.
	Gathers bool `yaml:"gathers,omitempty" json:"-"`
	// Folder is the job's, below that of the results. It is empty for that folder itself.
	Folder string `yaml:"folder,omitempty" json:"-"`
	// Part is the part of a study that the job does. With none, it does all that is left.
	Part      string       `yaml:"part,omitempty" json:"-"`
	Config    FrozenConfig `yaml:"config,omitempty" json:"-"`
	Resources Resources    `yaml:"-" json:"-"`
}

// FrozenConfig is one run's config with its overrides applied, which no file or variable can change.
type FrozenConfig struct {
	// Source is the file that it came from, for messages.
	Source string `yaml:"source"`
	Text   string `yaml:"text"`
	// AsPaths has each plugin option that is text as the absolute path that it would be.
	AsPaths map[string]string `yaml:"as_paths,omitempty"`
}

// Resources is what each job asks of a cluster. What is left out is the cluster's default.
type Resources struct {
	Partition   string   `yaml:"partition" help:"The partition, or several with commas between them"`
	Account     string   `yaml:"account" help:"The account that is charged"`
	Time        string   `yaml:"time" help:"Time limit, such as 4:00:00 or 2-00:00:00. A job that needs longer saves and is requeued"`
	CPUs        int      `yaml:"cpus" validate:"gte=0" help:"CPUs for each job"`
	Memory      string   `yaml:"memory" help:"Memory for each job, such as 16G"`
	GPUs        int      `yaml:"gpus" validate:"gte=0" help:"GPUs for each job; 1 by default with device: cuda"`
	GPUType     string   `yaml:"gpu_type" help:"The cluster's name for a kind of GPU, such as a100"`
	AtOnce      int      `yaml:"at_once" validate:"gte=0" help:"The most jobs that run at a time"`
	SaveSeconds int      `yaml:"save_seconds" validate:"gte=0,lte=65535" help:"How long before its time limit a job begins to save"`
	Options     []string `yaml:"options" help:"More options of sbatch, each as --name=value"`
	Setup       []string `yaml:"setup" help:"Lines of bash that run before each job, such as module load cuda"`
}

// JobState says how far a job has come.
type JobState string

// A job that failed, was skipped or was stopped goes on from what it saved when it is submitted again.
const (
	JobWaiting  JobState = "waiting"
	JobRunning  JobState = "running"
	JobFinished JobState = "finished"
	JobFailed   JobState = "failed"
	JobSkipped  JobState = "skipped"
	JobStopped  JobState = "stopped"
)

// IsUnderWay is true for a job that is yet to end.
func (s JobState) IsUnderWay() bool { return s == JobWaiting || s == JobRunning }

// JobStatus is a job as its executor knows it.
type JobStatus struct {
	Job
	State JobState `json:"state"`
	// Cause says why the job waits, or why it did not finish.
	Cause string `json:"cause,omitempty"`
	// ID is the scheduler's, and Log the path of what the job printed.
	ID  string `json:"id,omitempty"`
	Log string `json:"log,omitempty"`
	// Restarts counts the times that it was requeued.
	Restarts int `json:"restarts"`
}

// Executor runs the jobs of one folder of results.
type Executor interface {
	// Submit takes jobs stage by stage, and may return before they end. A job starts once those that it
	// needs have ended, and one that gathers once all others have.
	Submit(ctx context.Context, jobs []Job) error
	// Status has the latest submission of each job, in the order in which they were first submitted.
	Status(ctx context.Context) ([]JobStatus, error)
	// Cancel returns once the named jobs are no longer under way. They keep what they saved.
	Cancel(ctx context.Context, names []string) error
}
