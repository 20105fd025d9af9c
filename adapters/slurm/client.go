package slurm

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// unwanted variables would hide jobs from squeue and scancel, change what sbatch does, or hand the
// resources of a job that submits on to those that it submits.
var unwanted = regexp.MustCompile(`^(SQUEUE_|SCANCEL_|SBATCH_(ARRAY_INX|CLUSTERS|NO_REQUEUE|WAIT)=|SLURM_(ARRAY_|CPUS_|GPUS|JOB_GPUS=|MEM_PER_|RESTART_COUNT=))`)

// relative matches the variables whose paths start from the current folder, which a job does not share.
var relative = regexp.MustCompile(`^HF_(HOME|HUB_CACHE|TOKEN_PATH)=[^/]|^PERCEPT_(HDF5|PYTHON)=[^/]+/`)

func environment() []string {
	variables := slices.DeleteFunc(os.Environ(), unwanted.MatchString)
	for i, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if path, err := filepath.Abs(value); err == nil && relative.MatchString(variable) {
			variables[i] = name + "=" + path
		}
	}
	return variables
}

// call runs one of Slurm's commands, with no shell between, and returns what it printed.
func call(ctx context.Context, program string, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, program, arguments...)
	command.Env = environment()
	var said strings.Builder
	command.Stderr = &said
	printed, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", ports.BadInput("Slurm's %s is not on the PATH: use the cluster's login node, or run here with --set executor=local", program)
	case err != nil:
		return "", errors.New(cmp.Or(strings.TrimSpace(said.String()), program+": "+err.Error()))
	}
	return string(printed), nil
}

var arrayLimit = regexp.MustCompile(`(?i)\b(?:MaxArraySize|max_array_tasks) *= *(\d+)`)

// largestArray is 0 on a cluster that has no arrays.
func largestArray(ctx context.Context) (int, error) {
	settings, err := call(ctx, "scontrol", "show", "config")
	largest := 1 << 30
	for _, match := range arrayLimit.FindAllStringSubmatch(settings, -1) {
		limit, _ := strconv.Atoi(match[1])
		largest = min(largest, limit)
	}
	return largest, err
}
