package imagefile

import (
	"image"
	"math"
)

// finishWebP widens a lossy picture's levels in place. They have video's range, in which black is
// 16 and white 235, but the decoder passes them on as if they had JPEG's.
func finishWebP(decoded image.Image) {
	switch lossy := decoded.(type) {
	case *image.NYCbCrA:
		finishWebP(&lossy.YCbCr)
	case *image.YCbCr:
		stretch(lossy.Y, 16, 0, 255.0/219)
		stretch(lossy.Cb, 128, 128, 255.0/224)
		stretch(lossy.Cr, 128, 128, 255.0/224)
	}
}

// stretch moves the level from to the level to, and scales the others' distances from it.
func stretch(plane []uint8, from, to, scale float64) {
	for i, level := range plane {
		plane[i] = uint8(min(max(math.Round(to+scale*(float64(level)-from)), 0), 255))
	}
}
