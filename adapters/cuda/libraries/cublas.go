//go:build linux

package libraries

import (
	"fmt"

	"github.com/percept-vision/percept/adapters/cuda/codegen"
)

// Values of cublasOperation_t and cublasMath_t.
const (
	asStored, transposed  = 0, 1
	defaultMath, tf32Math = 0, 3
)

// BLAS is a cuBLAS handle. It belongs to the context that was current when it was made.
type BLAS struct {
	handle uintptr
	tf32   bool
	math   int32

	statusString func(status int32) string
	destroy      func(handle uintptr) int32
	setMath      func(handle uintptr, mode int32) int32
	single       func(handle uintptr, opA, opB, m, n, k int32, alpha *float32, a uintptr, lda int32, b uintptr, ldb int32,
		beta *float32, c uintptr, ldc int32) int32
	batched func(handle uintptr, opA, opB, m, n, k int32, alpha *float32, a uintptr, lda int32, strideA int64, b uintptr, ldb int32, strideB int64,
		beta *float32, c uintptr, ldc int32, strideC int64, count int32) int32
}

// NewBLAS loads cuBLAS. With tf32, products round their inputs to 11 significant bits.
func NewBLAS(newest int, tf32 bool) (*BLAS, error) {
	b := &BLAS{tf32: tf32, math: defaultMath}
	var create func(handle *uintptr) int32
	err := open("libcublas", newest, map[string]any{
		"cublasCreate_v2": &create, "cublasDestroy_v2": &b.destroy, "cublasSetMathMode": &b.setMath,
		"cublasSgemm_v2": &b.single, "cublasSgemmStridedBatched": &b.batched, "cublasGetStatusString": &b.statusString,
	})
	if err == nil {
		err = b.check(create(&b.handle))
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

// Close releases the handle.
func (b *BLAS) Close() error { return b.check(b.destroy(b.handle)) }

// Multiply queues a product of the matrices at the addresses of A, B and C.
func (b *BLAS) Multiply(p *codegen.Product, at [3]uintptr) error {
	math := int32(defaultMath)
	if b.tf32 && !p.Exact {
		math = tf32Math
	}
	if math != b.math {
		if err := b.check(b.setMath(b.handle, math)); err != nil {
			return err
		}
		b.math = math
	}
	alpha, beta := float32(1), float32(0)
	if p.Adds {
		beta = 1
	}
	// cuBLAS is column-major and so sees each matrix transposed: it computes Cᵀ = Bᵀ × Aᵀ.
	const first, second, result = codegen.B, codegen.A, codegen.C
	opFirst, opSecond, m, n, k := operation(p.TransposeB), operation(p.TransposeA), int32(p.N), int32(p.M), int32(p.K)
	pitch := func(tensor int) int32 { return int32(p.Pitch[tensor]) }
	if p.Batch == 1 {
		return b.check(b.single(b.handle, opFirst, opSecond, m, n, k, &alpha,
			at[first], pitch(first), at[second], pitch(second), &beta, at[result], pitch(result)))
	}
	return b.check(b.batched(b.handle, opFirst, opSecond, m, n, k, &alpha,
		at[first], pitch(first), int64(p.Stride[first]), at[second], pitch(second), int64(p.Stride[second]),
		&beta, at[result], pitch(result), int64(p.Stride[result]), int32(p.Batch)))
}

func operation(transpose bool) int32 {
	if transpose {
		return transposed
	}
	return asStored
}

func (b *BLAS) check(status int32) error {
	if status == 0 {
		return nil
	}
	return fmt.Errorf("cuBLAS: %s", b.statusString(status))
}
