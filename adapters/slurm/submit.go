package slurm

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/percept-vision/percept/adapters/digest"
	"github.com/percept-vision/percept/adapters/folderlock"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

// script holds no path or name: those are its arguments, which no shell reads. They are put aside
// while the set-up runs, since scripts such as conda's would take them for their own.
const script = `#!/bin/bash
set -e
percept_job=("$@")
set --
%s
exec "${percept_job[@]}"
`

// Reserve keeps other processes from submitting for the same results, until release is first called.
func (e *Executor) Reserve(ctx context.Context) (release func(), err error) {
	// Nothing is written on a machine that has no Slurm.
	if _, err := call(ctx, "sbatch", "--version"); err != nil {
		return nil, err
	}
	folder := filepath.Join(e.Results, Folder)
	_, absent := os.Stat(e.Results)
	if err := wholefile.MakeFolder(folder); err != nil {
		return nil, ports.BadInput("cannot write to %q: %w", e.Results, err)
	}
	lock, err := folderlock.Take(folder)
	if err != nil {
		return nil, ports.BadInput("cannot submit jobs for %q: %w", e.Results, err)
	}
	return sync.OnceFunc(func() {
		lock.Release()
		// These go only if they are empty.
		if os.Remove(folder) == nil && absent != nil {
			_ = os.Remove(e.Results)
		}
	}), nil
}

// Submit implements ports.Executor. If sbatch refuses an array, those before it stay in the queue.
func (e *Executor) Submit(ctx context.Context, jobs []ports.Job) error {
	if len(jobs) == 0 {
		return nil
	}
	largest, err := largestArray(ctx)
	if err != nil {
		return err
	}
	s := submission{Executor: e, hasArrays: largest > 0, arrays: map[string]string{}}
	if s.program, err = e.keepPrograms(); err != nil {
		return err
	}
	// Slurm fills in no index in the path of a log that has a backslash.
	if strings.Contains(s.program, `\`) || !s.hasArrays {
		largest = 1
	}
	if err := s.findEarlier(ctx); err != nil {
		return err
	}
	done := 0
	for _, group := range alike(jobs) {
		for chunk := range slices.Chunk(group, largest) {
			if err := s.add(ctx, chunk); err != nil {
				return fmt.Errorf("%w\n%d of %d jobs were submitted. The same command submits the rest", err, done, len(jobs))
			}
			done += len(chunk)
		}
	}
	return nil
}

// alike groups the jobs that can share an array, and keeps the order of the stages.
func alike(jobs []ports.Job) (groups [][]ports.Job) {
	for _, job := range jobs {
		at := slices.IndexFunc(groups, func(group []ports.Job) bool {
			return group[0].Stage == job.Stage && reflect.DeepEqual(group[0].Resources, job.Resources)
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], job)
	}
	return groups
}

// keepPrograms copies the programs to where the nodes see them, and where neither an upgrade nor the
// end of `go run` takes them from a job. It returns the absolute path of the first.
func (e *Executor) keepPrograms() (string, error) {
	var sums string
	for _, program := range e.Programs {
		sum, err := digest.File(program)
		if err != nil {
			return "", err
		}
		sums += "-" + sum[:12]
	}
	kept, err := filepath.Abs(filepath.Join(e.Results, Folder, "program"+sums, "percept"))
	if err == nil {
		err = keep(e.Programs[0], kept)
	}
	for i := 1; i < len(e.Programs) && err == nil; i++ {
		err = keep(e.Programs[i], filepath.Join(filepath.Dir(kept), filepath.Base(e.Programs[i])))
	}
	if err != nil {
		return "", err
	}
	if _, err := exec.LookPath(kept); err != nil {
		return "", ports.BadInput("jobs run a copy of the program from the results' folder, whose file system does not allow that: %w", err)
	}
	return kept, nil
}

func keep(program, path string) error {
	if _, err := exec.LookPath(path); err == nil {
		return nil
	}
	from, err := os.Open(program)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := wholefile.Put(path, func(to io.Writer) error { _, err := io.Copy(to, from); return err }); err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}

// submission is one call of Submit.
type submission struct {
	*Executor
	program   string
	hasArrays bool
	// number is that of the last array's folder.
	number int
	// arrays has the ID of the array of each job that is under way.
	arrays map[string]string
}

func (s *submission) findEarlier(ctx context.Context) error {
	numbers, err := s.numbers()
	if err != nil {
		return err
	}
	s.number = slices.Max(append(numbers, 0))
	tasks, err := s.tasks()
	if err != nil {
		return err
	}
	found, err := readQueue(ctx, tasks)
	for _, t := range tasks {
		if q := found.find(t); q.isUnderWay() {
			s.arrays[t.job().Name] = q.array
		}
	}
	return err
}

// awaited lists the arrays that must end before these jobs start. Slurm limits how many tasks run
// only within an array, so under such a limit the arrays take turns.
func (s *submission) awaited(jobs []ports.Job) []string {
	needs := map[string]bool{}
	for _, job := range jobs {
		for _, name := range job.Needs {
			needs[name] = true
		}
	}
	var ids []string
	for name, id := range s.arrays {
		if needs[name] || jobs[0].Gathers || jobs[0].Resources.AtOnce > 0 {
			ids = append(ids, id)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

func (s *submission) add(ctx context.Context, jobs []ports.Job) (err error) {
	s.number++
	name := unsafeInName.ReplaceAllString(fmt.Sprintf("%.30s.%s.%s", s.Title, jobs[0].Stage, strings.ToLower(rand.Text()[:10])), "_")
	a := &array{Version: recordVersion, Name: name, Jobs: jobs}
	if a.folder, err = filepath.Abs(s.folderOf(s.number)); err != nil {
		return err
	}
	if err := wholefile.MakeFolder(a.folder); err != nil {
		return err
	}
	if err := wholefile.WriteBytes(filepath.Join(a.folder, scriptFile), fmt.Appendf(nil, script, strings.Join(jobs[0].Resources.Setup, "\n"))); err != nil {
		return err
	}
	// Saved first, so that the array is found even if sbatch's answer is lost.
	if err := a.save(); err != nil {
		return err
	}
	answer, err := call(ctx, "sbatch", s.arguments(a)...)
	if err != nil {
		return ports.BadInput("%w", err)
	}
	// A site's own filters may print before the ID, and the cluster's name may follow it.
	answer = strings.TrimSpace(answer)
	if a.ID, _, _ = strings.Cut(answer[strings.LastIndex(answer, "\n")+1:], ";"); a.ID == "" {
		return fmt.Errorf("sbatch gave no job's ID for %q", a.folder)
	}
	for _, job := range jobs {
		s.arrays[job.Name] = a.ID
	}
	return a.save()
}

// arguments has ours after the user's, so that they hold however those are abbreviated.
func (s *submission) arguments(a *array) []string {
	log := filepath.Join(strings.ReplaceAll(a.folder, "%", "%%"), "%a"+logSuffix)
	if strings.Contains(a.folder, `\`) {
		log = strings.ReplaceAll(task{a, 0}.path(logSuffix), `\`, `\\`)
	} else if !s.hasArrays {
		log = strings.ReplaceAll(task{a, 0}.path(logSuffix), "%", "%%")
	}
	all := append(options(a.Jobs[0]), "--parsable", "--job-name="+a.Name, "--chdir="+a.folder, "--output="+log, "--error="+log, "--open-mode=append")
	if indices := fmt.Sprint("--array=0-", len(a.Jobs)-1); s.hasArrays && a.Jobs[0].Resources.AtOnce > 0 {
		all = append(all, fmt.Sprint(indices, "%", a.Jobs[0].Resources.AtOnce))
	} else if s.hasArrays {
		all = append(all, indices)
	}
	// Each job looks for itself whether those that it needs have finished, so one failure skips no other's.
	if ids := s.awaited(a.Jobs); len(ids) > 0 {
		all = append(all, "--dependency=afterany:"+strings.Join(ids, ":"))
	}
	return slices.Concat(all, []string{filepath.Join(a.folder, scriptFile), s.program}, s.Command, []string{a.folder})
}
