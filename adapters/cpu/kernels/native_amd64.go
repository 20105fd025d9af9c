package kernels

import "golang.org/x/sys/cpu"

func native() (sets []*Set) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasBMI2 {
		set := avx512
		if cpu.X86.HasAVX512BF16 && cpu.X86.HasAVX512BW {
			set.Paired = &avx512Paired
		}
		sets = append(sets, &set)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, &avx2)
	}
	return sets
}
