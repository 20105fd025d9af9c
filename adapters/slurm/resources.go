package slurm

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/ports"
)

const (
	usualSaveSeconds = 120
	// gatherSeconds is ample for a comparison, and short enough to fit between other jobs.
	gatherSeconds = 30 * 60
)

var (
	clock      = regexp.MustCompile(`^(\d{1,4}-)?\d{1,6}(:\d{1,2}){0,2}$`)
	size       = regexp.MustCompile(`(?i)^(\d{1,9}) ?([KMGT])(i?B)?$`)
	longOption = regexp.MustCompile(`^--([a-z][a-z-]*)(=|$)`)
)

// MemoryBytes is what each job asks for, and is boundless if that is left to the cluster.
func MemoryBytes(r ports.Resources) int64 {
	match := size.FindStringSubmatch(r.Memory)
	if match == nil {
		return math.MaxInt64
	}
	number, _ := strconv.ParseFloat(match[1], 64)
	// To Slurm, 0 is all of a node's.
	return cmp.Or(int64(min(math.Ldexp(number, 10*(1+strings.Index("KMGT", strings.ToUpper(match[2])))), 1<<62)), math.MaxInt64)
}

// reserved has the options that jobs rely on, and for some the key that takes their place.
var reserved = map[string]string{
	"account": "account", "cpus-per-task": "cpus", "mem": "memory", "partition": "partition", "time": "time", "signal": "save_seconds",
	"array": "", "chdir": "", "clusters": "", "dependency": "", "error": "", "help": "", "job-name": "", "no-requeue": "", "nodes": "", "ntasks": "",
	"open-mode": "", "output": "", "quiet": "", "test-only": "", "usage": "", "version": "", "wait": "", "wrap": "",
}

// Check refuses what sbatch would refuse, or would take in a way that breaks jobs.
func Check(r ports.Resources) error {
	switch limit := seconds(r.Time); {
	case r.Time != "" && limit == 0:
		return ports.BadInput("slurm.time must be a time above zero, such as 4:00:00 or 2-00:00:00, not %.60q", r.Time)
	case r.Memory != "" && !size.MatchString(r.Memory):
		return ports.BadInput("slurm.memory must be a whole number with its unit, such as 16G or 1500M, not %.60q", r.Memory)
	case limit > 0 && r.SaveSeconds > limit/2:
		return ports.BadInput("slurm.save_seconds may be at most half of slurm.time, which is %d seconds", limit)
	}
	for _, option := range r.Options {
		match := longOption.FindStringSubmatch(option)
		if match == nil {
			return ports.BadInput("slurm.options: write %.60q as one long option, such as --qos=high", option)
		}
		switch key, isReserved := reserved[match[1]]; {
		case key != "":
			return ports.BadInput("slurm.options: set slurm.%s in place of --%s", key, match[1])
		case isReserved:
			return ports.BadInput("slurm.options: --%s cannot be given, since percept could not then keep track of its jobs", match[1])
		}
	}
	return nil
}

// seconds reads a time as Slurm does: M, M:S or H:M:S, and after days H, H:M or H:M:S. It is 0 for anything else.
func seconds(text string) (total int) {
	if !clock.MatchString(text) {
		return 0
	}
	units := []int{60, 1}
	if strings.Contains(text, "-") {
		units = []int{24 * 3600, 3600, 60, 1}
	} else if strings.Count(text, ":") == 2 {
		units = []int{3600, 60, 1}
	}
	for i, field := range strings.Split(strings.Replace(text, "-", ":", 1), ":") {
		number, _ := strconv.Atoi(field)
		total += number * units[i]
	}
	return total
}

// options asks for a job's resources.
func options(job ports.Job) []string {
	r := job.Resources
	limit, save := seconds(r.Time), cmp.Or(r.SaveSeconds, usualSaveSeconds)
	if job.Gathers && limit > gatherSeconds {
		r.Time, r.SaveSeconds, limit = strconv.Itoa(gatherSeconds/60), 0, gatherSeconds
	}
	if r.SaveSeconds == 0 && limit > 0 {
		save = max(min(usualSaveSeconds, limit/4), 1)
	}
	// With TERM, Slurm would write in the log that the job was cancelled.
	all := []string{"--nodes=1", "--ntasks=1", "--requeue", fmt.Sprint("--signal=B:INT@", save)}
	add := func(isGiven bool, option ...any) {
		if isGiven {
			all = append(all, fmt.Sprint(option...))
		}
	}
	add(r.Partition != "", "--partition=", r.Partition)
	add(r.Account != "", "--account=", r.Account)
	add(r.Time != "", "--time=", r.Time)
	add(r.CPUs > 0, "--cpus-per-task=", r.CPUs)
	add(r.Memory != "", "--mem=", strings.ToUpper(size.ReplaceAllString(r.Memory, "$1$2")))
	add(r.GPUs > 0 && r.GPUType == "", "--gres=gpu:", r.GPUs)
	add(r.GPUType != "", "--gres=gpu:", r.GPUType, ":", max(r.GPUs, 1))
	return append(all, r.Options...)
}
