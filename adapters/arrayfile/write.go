package arrayfile

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/percept-vision/percept/adapters/tiling"
	"github.com/percept-vision/percept/ports"
)

// NPYHeader starts an .npy file of float32. The values follow in row-major order, as ports.Array's Bytes gives them.
func NPYHeader(shape []int) []byte {
	order := "<"
	if bigEndianMachine {
		order = ">"
	}
	var lengths strings.Builder
	for _, length := range shape {
		fmt.Fprintf(&lengths, "%d,", length)
	}
	text := fmt.Sprintf("{'descr': '%sf4', 'fortran_order': False, 'shape': (%s), }", order, &lengths)
	const fixed, alignment = len(npyMagic) + 5, 64
	text += strings.Repeat(" ", -(fixed+len(text))&(alignment-1)) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(text))), text...)
}

// WriteMAT writes a MAT v5 file with one variable of the class single. A vector becomes a row.
func WriteMAT(to io.Writer, name string, array ports.Array) error {
	const roomForHeader = 1 << 12
	size := 4 * len(array.Values)
	if size > math.MaxInt32-roomForHeader {
		return ports.BadInput("%d values are too many for a MAT v5 file, which holds 2 GB: write .npy instead", len(array.Values))
	}
	shape := array.Shape
	for len(shape) < 2 {
		shape = append([]int{1}, shape...)
	}
	native := binary.NativeEndian
	tag := func(to []byte, kind, size int) []byte {
		return native.AppendUint32(native.AppendUint32(to, uint32(kind)), uint32(size))
	}
	padding := func(size int) []byte { return make([]byte, -size&7) }

	parts := tag(tag(nil, miUint32, 8), mxSingle, 0)
	parts = tag(parts, miInt32, 4*len(shape))
	for _, length := range shape {
		parts = native.AppendUint32(parts, uint32(length))
	}
	parts = append(tag(append(parts, padding(len(parts))...), miInt8, len(name)), name...)
	parts = tag(append(parts, padding(len(parts))...), miSingle, size)

	header := fmt.Appendf(nil, "%-124s", "MATLAB 5.0 MAT-file, written by Percept")
	header = native.AppendUint16(native.AppendUint16(header, 0x0100), 'M'<<8|'I')
	columnMajor := make([]byte, size+len(padding(size)))
	tiling.ToRowMajor(columnMajor, array.Bytes(), tiling.Reversed(shape), 4)
	if _, err := to.Write(append(tag(header, miMatrix, len(parts)+len(columnMajor)), parts...)); err != nil {
		return err
	}
	_, err := to.Write(columnMajor)
	return err
}
