package imagefile

import (
	"bytes"
	"image"
	"image/png"
	"sync"

	"github.com/percept-vision/percept/core/picture"
)

// EncodePNG returns the picture as a PNG file's bytes.
func EncodePNG(p picture.Picture) ([]byte, error) { return encodePNG(p, png.DefaultCompression) }

// EncodePNGQuickly is EncodePNG for many files. A grating takes a third of the time, and still has
// only a few kilobytes.
func EncodePNGQuickly(p picture.Picture) ([]byte, error) { return encodePNG(p, png.BestSpeed) }

func encodePNG(p picture.Picture, level png.CompressionLevel) ([]byte, error) {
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
	err := (&png.Encoder{CompressionLevel: level, BufferPool: &compressors}).Encode(&encoded, source)
	return encoded.Bytes(), err
}

// compressors are kept, since each has far more memory than a small picture.
var compressors bufferPool

type bufferPool struct{ pool sync.Pool }

func (p *bufferPool) Put(buffer *png.EncoderBuffer) { p.pool.Put(buffer) }

func (p *bufferPool) Get() *png.EncoderBuffer {
	buffer, _ := p.pool.Get().(*png.EncoderBuffer)
	return buffer
}
