// Package kernels holds the innermost loops of the CPU adapter, once in portable Go and as
// generated assembly for AVX2 and AVX-512.
//
// Kernels check nothing. Counts are at least 1 unless stated, and strides are in elements.
package kernels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/graph"
)

//go:generate go run ./gen -out kernels_amd64.s -stubs stubs_amd64.go -pkg kernels

// Sizes that are the same for every instruction set.
const (
	// Block is the number of elements in a cache line, and the width of a stencil.
	Block = 16
	// ProductRows is the tallest tile of a matrix product.
	ProductRows = 6
	// StencilCount is the most blocks that a stencil sums side by side.
	StencilCount = 7
	// MixInputs is the most runs that a mix combines.
	MixInputs = 8
)

// Set is one instruction set's kernels.
type Set struct {
	Name string
	// Lanes is the width of a vector.
	Lanes int
	Map   [graph.FuncCount]Map
	// Spread sets dst[r×cols + c] = src[r]. It may write up to a Block beyond the end.
	Spread func(dst, src *float32, rows, cols int)
	// RowSum, RowDot and RowMax fold each row of a, or of a×b, into dst[r].
	RowSum, RowDot, RowMax RowFold
	// CopyRows and AddRows move or add a rectangle.
	CopyRows, AddRows Rows
	// TransposeEight sets dst[c×dstStride + r] = src[r×srcStride + c], for r < 8 and c < 4×quads. It may be nil.
	TransposeEight func(dst, src *float32, quads, dstStride, srcStride int)
	// Product is indexed by a tile's rows - 1, then its vectors - 1.
	Product [ProductRows][]Product
	// Stencil is indexed by count - 1.
	Stencil [StencilCount]Stencil
	// Mix is indexed by inputs - 1.
	Mix [MixInputs]Mix
	// Noise sets dst[i] = graph.Noise(counter + i, mask).
	Noise func(dst *float32, n int, counter, mask uint32)
	// Paired is nil unless the processor has bfloat16.
	Paired *Paired
}

// Paired holds the kernels for elements that are two bfloat16 numbers each.
type Paired struct {
	// Pair rounds low[i] and high[i] to the nearest, and joins them in dst[i].
	Pair func(dst, low, high *float32, n int)
	// Product is Set's, where the product of two elements is low × low + high × high.
	Product [ProductRows][]Product
}

// Map sets dst[i] = f(a[i], b[i], c[i]). dst may be one of the inputs. Unused inputs repeat a.
type Map func(dst, a, b, c *float32, n int)

// RowFold reduces contiguous rows.
type RowFold func(dst, a, b *float32, rows, cols int)

// Rows works on rows of cols contiguous elements.
type Rows func(dst, src *float32, rows, cols, dstStride, srcStride int)

// Product sets or adds to c[i×cRow + j] the sum over k < depth of a[i×aRow + k×aStep] × b[k×bStep + j],
// for j < width and the rows i of consecutive tiles. It reads b in whole vectors. Meanwhile it
// prefetches a Block at ahead, or four if it is eager, and moves that by aheadStep, for every four k.
type Product func(c, a, b, ahead *float32, tiles, depth, width, cRow, aRow, aStep, bStep, aheadStep int, eager, accumulate bool)

// Stencil sets or adds to the Block at dst[i×dstStride] the sum over p < outer and q < inner of the
// Block at u[p×uOuter + q×uInner] times that at x[i×xStride + p×xOuter + q×xInner], for the i of
// consecutive tiles. outer may be 0.
type Stencil func(dst, u, x *float32, tiles, outer, inner, dstStride, xStride, uOuter, uInner, xOuter, xInner int, accumulate bool)

// Mix sets or adds to the run of n elements at dst[o×dstStride], for o < outputs, the sum over i of the
// run at src[i×srcStride] times the weight at weights[(o×MixInputs + i)×Block], which fills that Block.
// It repeats this, moving by dstStep and srcStep.
type Mix func(dst, src, weights *float32, outputs, n, repeats, dstStride, srcStride, dstStep, srcStep int, accumulate bool)

// Panel is the widest tile of a matrix product.
func (s *Set) Panel() int { return s.Lanes * len(s.Product[0]) }

// Available lists the sets that this processor can run, fastest first.
func Available() []*Set { return append(native(), portable()) }

// Choose returns the named set, or the fastest for "" and "auto".
func Choose(name string) (*Set, error) {
	sets := Available()
	if name == "" || name == "auto" {
		return sets[0], nil
	}
	names := make([]string, len(sets))
	for i, set := range sets {
		names[i] = set.Name
	}
	if at := slices.Index(names, name); at >= 0 {
		return sets[at], nil
	}
	return nil, fmt.Errorf("no %q kernels on this processor: choose auto, %s", name, strings.Join(names, ", "))
}
