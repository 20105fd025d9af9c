package nifti

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
)

// The limits of an image. A whole head at 0.25 mm has 500 million voxels.
const (
	MaxVoxels  = 1 << 30
	MaxVolumes = 1 << 20
)

// field is where some numbers of one type lie in a header.
type field struct {
	offset int
	kind   dataType
}

// layout places the fields that matter. The quaternion is followed by its offset and then by the sform's rows.
type layout struct {
	magicAt                                                               int
	magic                                                                 string
	dim, datatype, pixdim, voxOffset, scaling, units, formCodes, geometry field
}

// layouts holds NIfTI-1 and NIfTI-2 by the size of their headers.
var layouts = map[uint32]layout{
	348: {
		magicAt: 344, magic: "n+1", dim: field{40, i16}, datatype: field{70, i16}, pixdim: field{76, f32}, voxOffset: field{108, f32},
		scaling: field{112, f32}, units: field{123, u8}, formCodes: field{252, i16}, geometry: field{256, f32},
	},
	540: {
		magicAt: 4, magic: "n+2", dim: field{16, i64}, datatype: field{12, i16}, pixdim: field{104, f64}, voxOffset: field{168, i64},
		scaling: field{176, f64}, units: field{500, i32}, formCodes: field{344, i32}, geometry: field{352, f64},
	},
}

var errNotNIfTI = errors.New("it is not a NIfTI file")

type header struct {
	layout
	order binary.ByteOrder
	bytes []byte
}

func readHeader(in io.Reader) (header, error) {
	start := make([]byte, 4)
	if _, err := io.ReadFull(in, start); err != nil {
		return header{}, err
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		size := order.Uint32(start)
		if layout, known := layouts[size]; known {
			h := header{layout, order, make([]byte, size)}
			if _, err := io.ReadFull(in, h.bytes[len(start):]); err != nil {
				return h, err
			}
			if string(h.bytes[h.magicAt:][:len(h.magic)]) != h.magic {
				return h, errors.New("it is a header without its voxels: save the image as one .nii or .nii.gz file")
			}
			return h, nil
		}
	}
	return header{}, errNotNIfTI
}

func (h header) numbers(f field, count int) []float64 {
	numbers := make([]float64, count)
	for i := range numbers {
		numbers[i] = f.kind.decode(h.order, h.bytes[f.offset+i*f.kind.size:])
	}
	return numbers
}

func (h header) number(f field) float64 { return h.numbers(f, 1)[0] }

// lengths gives those of the three axes of space, and that of time.
func (h header) lengths() (space [3]int, volumes int, err error) {
	dim := h.numbers(h.dim, 8)
	if dim[0] < 1 || dim[0] > 7 {
		return space, 0, errNotNIfTI
	}
	stated := dim[1 : 1+int(dim[0])]
	lengths := [7]float64{1, 1, 1, 1, 1, 1, 1}
	copy(lengths[:], stated)
	switch {
	case lengths[4] != 1 || lengths[5] != 1 || lengths[6] != 1:
		return space, 0, fmt.Errorf("its shape is %.0f, but only three axes of space and one of time can be read", stated)
	case min(lengths[0], lengths[1], lengths[2], lengths[3]) < 1 || lengths[0]*lengths[1]*lengths[2] > MaxVoxels || lengths[3] > MaxVolumes:
		return space, 0, fmt.Errorf("its shape is %.0f, and the limits are 1 to %d voxels and 1 to %d volumes", stated, MaxVoxels, MaxVolumes)
	}
	return [3]int{int(lengths[0]), int(lengths[1]), int(lengths[2])}, int(lengths[3]), nil
}

// repetitionTime is 0 without a unit of time, since programs that do not know the time write a bare 1.
func (h header) repetitionTime() float64 {
	const timeBits = 0x38
	perSecond := map[int]float64{8: 1, 16: 1e3, 24: 1e6}[int(h.number(h.units))&timeBits]
	// The shortest decimal gives 0.8 for the float32 nearest to it.
	step, _ := strconv.ParseFloat(strconv.FormatFloat(h.numbers(h.pixdim, 5)[4], 'g', -1, 8*h.pixdim.kind.size), 64)
	if perSecond == 0 || !(step > 0) || math.IsInf(step, 0) {
		return 0
	}
	return step / perSecond
}

// scale gives what stored numbers are multiplied by, and what is then added.
func (h header) scale() (slope, intercept float64) {
	scaling := h.numbers(h.scaling, 2)
	if scaling[0] == 0 || math.IsNaN(scaling[0]) || math.IsInf(scaling[0], 0) {
		return 1, 0
	}
	return scaling[0], scaling[1]
}

// affine is nibabel's choice: the sform, or else the qform, or else a centred grid whose first axis runs to the left.
func (h header) affine(size [3]int) (affine [3][4]float64) {
	codes, geometry, pixdim := h.numbers(h.formCodes, 2), h.numbers(h.geometry, 18), h.numbers(h.pixdim, 4)
	sides := pixdim[1:]
	switch {
	case codes[1] > 0:
		for row := range affine {
			copy(affine[row][:], geometry[6+4*row:])
		}
	case codes[0] > 0:
		if pixdim[0] < 0 {
			sides[2] = -sides[2]
		}
		for row, turned := range rotation(geometry[0], geometry[1], geometry[2]) {
			affine[row] = [4]float64{turned[0] * sides[0], turned[1] * sides[1], turned[2] * sides[2], geometry[3+row]}
		}
	default:
		sides[0] = -sides[0]
		for axis, side := range sides {
			affine[axis][axis], affine[axis][3] = side, -side*float64(size[axis]-1)/2
		}
	}
	return affine
}

// rotation is that of the unit quaternion with these imaginary parts.
func rotation(b, c, d float64) [3][3]float64 {
	// Near a half turn, the real part would be the root of a rounding error.
	const rounding = 3.6e-7
	a := 0.0
	if square := 1 - b*b - c*c - d*d; square > rounding {
		a = math.Sqrt(square)
	}
	return [3][3]float64{
		{a*a + b*b - c*c - d*d, 2 * (b*c - a*d), 2 * (b*d + a*c)},
		{2 * (b*c + a*d), a*a + c*c - b*b - d*d, 2 * (c*d - a*b)},
		{2 * (b*d - a*c), 2 * (c*d + a*b), a*a + d*d - b*b - c*c},
	}
}
