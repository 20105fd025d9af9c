package machine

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

// JobCPUs is how many Slurm has given this process's job, or 0 outside one.
func JobCPUs() int { return int(number("SLURM_CPUS_ON_NODE")) }

// JobMemory is in bytes, and is 0 if there is no limit.
func JobMemory() int64 {
	return cmp.Or(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU")*int64(JobCPUs())) << 20
}

// JobEnvironment keeps a process and its plugins to the job's CPUs, memory and GPUs, which many clusters do not enforce.
func JobEnvironment() (variables []string) {
	if cpus := JobCPUs(); cpus > 0 {
		variables = append(variables, fmt.Sprint("GOMAXPROCS=", cpus), fmt.Sprint("OMP_NUM_THREADS=", cpus))
	}
	if memory := JobMemory(); memory > 0 {
		// The collector would otherwise let the heap double.
		variables = append(variables, fmt.Sprint("GOMEMLIMIT=", memory/4*3))
	}
	if os.Getenv("SLURM_JOB_GPUS")+os.Getenv("SLURM_GPUS_ON_NODE") == "" {
		variables = append(variables, "CUDA_VISIBLE_DEVICES=")
	}
	return variables
}
