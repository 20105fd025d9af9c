//go:build linux

package libraries

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

// Compiler is NVRTC, set up for one GPU. It is safe for concurrent use.
type Compiler struct {
	version [2]int32
	options []string
	// binary is false where NVRTC is older than the GPU, and the driver finishes the job from PTX.
	binary bool

	errorString     func(result int32) string
	create          func(program *uintptr, source, name string, headerCount int32, headers, headerNames uintptr) int32
	compile         func(program uintptr, optionCount int32, options **byte) int32
	destroy         func(program *uintptr) int32
	log, cubin, ptx output
}

// output is a pair of functions that fetch something from a compiled program.
type output struct {
	size func(program uintptr, size *uint64) int32
	get  func(program uintptr, into *byte) int32
}

// NewCompiler loads NVRTC for a compute capability, such as 90 for 9.0.
func NewCompiler(newest, capability int) (*Compiler, error) {
	c := &Compiler{}
	var version func(major, minor *int32) int32
	var countArchitectures, listArchitectures func(into *int32) int32
	err := open("libnvrtc", newest, map[string]any{
		"nvrtcVersion": &version, "nvrtcGetErrorString": &c.errorString,
		"nvrtcGetNumSupportedArchs": &countArchitectures, "nvrtcGetSupportedArchs": &listArchitectures,
		"nvrtcCreateProgram": &c.create, "nvrtcCompileProgram": &c.compile, "nvrtcDestroyProgram": &c.destroy,
		"nvrtcGetProgramLogSize": &c.log.size, "nvrtcGetProgramLog": &c.log.get,
		"nvrtcGetCUBINSize": &c.cubin.size, "nvrtcGetCUBIN": &c.cubin.get,
		"nvrtcGetPTXSize": &c.ptx.size, "nvrtcGetPTX": &c.ptx.get,
	})
	if err != nil {
		return nil, err
	}
	var count int32
	if err := errors.Join(c.check(version(&c.version[0], &c.version[1])), c.check(countArchitectures(&count))); err != nil {
		return nil, err
	}
	known := make([]int32, count+1)
	if err := c.check(listArchitectures(&known[0])); err != nil {
		return nil, err
	}
	nearest := slices.Max(slices.DeleteFunc(known, func(architecture int32) bool { return int(architecture) > capability }))
	if nearest == 0 {
		return nil, fmt.Errorf("NVRTC %d.%d does not support this GPU, of compute capability %d.%d", c.version[0], c.version[1], capability/10, capability%10)
	}
	target := "compute"
	if c.binary = int(nearest) == capability; c.binary {
		target = "sm"
	}
	c.options = []string{fmt.Sprintf("--gpu-architecture=%s_%d", target, nearest), "--fmad=false", "--std=c++17"}
	return c, nil
}

// String names all that affects the compiled code, beside its source.
func (c *Compiler) String() string { return fmt.Sprint("NVRTC ", c.version, c.options) }

// Compile returns an image that the driver can load.
func (c *Compiler) Compile(source string) (image []byte, err error) {
	options := make([]*byte, len(c.options))
	for i, option := range c.options {
		options[i] = &append([]byte(option), 0)[0]
	}
	var program uintptr
	if err := c.check(c.create(&program, source, "percept.cu", 0, 0, 0)); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.check(c.destroy(&program))) }()
	if err := c.check(c.compile(program, int32(len(options)), &options[0])); err != nil {
		log, logErr := c.fetch(program, c.log)
		return nil, errors.Join(fmt.Errorf("%w: %s", err, unix.ByteSliceToString(log)), logErr)
	}
	if c.binary {
		return c.fetch(program, c.cubin)
	}
	return c.fetch(program, c.ptx)
}

func (c *Compiler) fetch(program uintptr, from output) ([]byte, error) {
	var size uint64
	if err := c.check(from.size(program, &size)); err != nil || size == 0 {
		return nil, err
	}
	bytes := make([]byte, size)
	return bytes, c.check(from.get(program, &bytes[0]))
}

func (c *Compiler) check(result int32) error {
	if result == 0 {
		return nil
	}
	return fmt.Errorf("NVRTC: %s", c.errorString(result))
}
