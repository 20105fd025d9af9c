// Package allotment tells what Slurm has given this process's job. Many clusters do not enforce it.
package allotment

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
)

func number(variable string) int64 {
	value, _ := strconv.ParseInt(os.Getenv(variable), 10, 32)
	return max(value, 0)
}

// CPUs is 0 outside a job.
func CPUs() int { return int(number("SLURM_CPUS_ON_NODE")) }

// Memory is in bytes, and is 0 if there is no limit.
func Memory() int64 {
	return cmp.Or(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU")*int64(CPUs())) << 20
}

// Environment keeps a process and its plugins to the job's CPUs, memory and GPUs.
func Environment() (variables []string) {
	if cpus := CPUs(); cpus > 0 {
		variables = append(variables, fmt.Sprint("GOMAXPROCS=", cpus), fmt.Sprint("OMP_NUM_THREADS=", cpus))
	}
	if memory := Memory(); memory > 0 {
		// The collector would otherwise let the heap double.
		variables = append(variables, fmt.Sprint("GOMEMLIMIT=", memory/4*3))
	}
	if os.Getenv("SLURM_JOB_GPUS")+os.Getenv("SLURM_GPUS_ON_NODE") == "" {
		variables = append(variables, "CUDA_VISIBLE_DEVICES=")
	}
	return variables
}
