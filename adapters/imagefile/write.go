package imagefile

import (
	"bytes"
	"image"
	"image/png"

	"github.com/percept-vision/percept/core/picture"
)

// EncodePNG returns the picture as a PNG file's bytes.
func EncodePNG(p picture.Picture) ([]byte, error) {
	bounds := image.Rect(0, 0, p.Width, p.Height)
	var source image.Image = &image.Gray{Pix: p.Pixels, Stride: p.Width, Rect: bounds}
	if p.Channels == 3 {
		rgba := image.NewRGBA(bounds)
		for i := range p.Width * p.Height {
			copy(rgba.Pix[4*i:], p.Pixels[3*i:3*i+3])
			rgba.Pix[4*i+3] = 255
		}
		source = rgba
	}
	var encoded bytes.Buffer
	err := png.Encode(&encoded, source)
	return encoded.Bytes(), err
}
