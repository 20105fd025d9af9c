//go:build nvidia

package cuda

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"unsafe"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
	"gorgonia.org/cu"

	"github.com/percept-vision/percept/adapters/cuda/codegen"
	"github.com/percept-vision/percept/adapters/cuda/libraries"
	"github.com/percept-vision/percept/adapters/wholefile"
)

// kernelsPerModule spreads the cost of starting the compiler, and leaves work for several cores.
const kernelsPerModule = 48

// kernelStore compiles each kernel once, and keeps it loaded.
type kernelStore struct {
	compiler  *libraries.Compiler
	options   Options
	modules   []cu.Module
	functions map[string]cu.Function
	pointers  []unsafe.Pointer
}

func newKernelStore(compiler *libraries.Compiler, options Options) *kernelStore {
	return &kernelStore{compiler: compiler, options: options, functions: map[string]cu.Function{}}
}

func (s *kernelStore) load(ctx context.Context, kernels []*codegen.Kernel) error {
	var missing []*codegen.Kernel
	listed := map[string]bool{}
	for _, kernel := range kernels {
		if _, loaded := s.functions[kernel.Name]; !loaded && !listed[kernel.Name] {
			missing, listed[kernel.Name] = append(missing, kernel), true
		}
	}
	groups := slices.Collect(slices.Chunk(missing, kernelsPerModule))
	images := make([][]byte, len(groups))
	var compiling errgroup.Group
	compiling.SetLimit(runtime.GOMAXPROCS(0))
	for i, group := range groups {
		compiling.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				images[i], err = s.image(codegen.Module(group))
			}
			return err
		})
	}
	if err := compiling.Wait(); err != nil {
		return err
	}
	for i, group := range groups {
		module, err := cu.LoadData(string(images[i]))
		if err != nil {
			return failed("loading kernels", err)
		}
		s.modules = append(s.modules, module)
		for _, kernel := range group {
			function, err := module.Function(kernel.Name)
			if err != nil {
				return failed("finding kernel "+kernel.Name, err)
			}
			s.functions[kernel.Name] = function
		}
	}
	return nil
}

// image compiles a module, or finds it in the cache. A cached file starts with its own SHA-256,
// since the driver trusts what it is given.
func (s *kernelStore) image(source string) ([]byte, error) {
	if s.options.Cache == "" {
		return s.compiler.Compile(source)
	}
	path := filepath.Join(s.options.Cache, fmt.Sprintf("%x.v1", sha256.Sum256(fmt.Append(nil, s.compiler, source))))
	if stored, _ := os.ReadFile(path); len(stored) > sha256.Size && sha256.Sum256(stored[sha256.Size:]) == [sha256.Size]byte(stored) {
		return stored[sha256.Size:], nil
	}
	image, err := s.compiler.Compile(source)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(image)
	if err := errors.Join(os.MkdirAll(s.options.Cache, 0o700), wholefile.WriteBytes(path, append(sum[:], image...))); err != nil {
		s.options.Logger.Warn("compiled kernels could not be cached", zap.Error(err))
	}
	return image, nil
}

func (s *kernelStore) launch(kernel *codegen.Kernel, args []cu.DevicePtr) error {
	s.pointers = s.pointers[:0]
	for i := range args {
		s.pointers = append(s.pointers, unsafe.Pointer(&args[i]))
	}
	return s.functions[kernel.Name].Launch(kernel.Blocks, 1, 1, kernel.Threads, 1, 1, 0, cu.NoStream, s.pointers)
}

func (s *kernelStore) close() (err error) {
	for _, module := range s.modules {
		err = errors.Join(err, module.Unload())
	}
	return err
}
