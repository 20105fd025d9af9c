package imagefile

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/percept-vision/percept/core/picture"
)

// flatten keeps the high byte of 16-bit samples, and puts a backdrop behind transparent pixels.
func flatten(source image.Image) picture.Picture {
	bounds := source.Bounds()
	if grey, ok := source.(*image.Gray); ok && len(grey.Pix) == bounds.Dx()*bounds.Dy() {
		return picture.Picture{Width: bounds.Dx(), Height: bounds.Dy(), Channels: 1, Pixels: grey.Pix}
	}
	rgba, ready := source.(*image.RGBA)
	if !ready || len(rgba.Pix) != 4*bounds.Dx()*bounds.Dy() {
		rgba = image.NewRGBA(bounds)
		draw.Draw(rgba, bounds, source, bounds.Min, draw.Src)
	}
	flat := picture.New(bounds.Dx(), bounds.Dy(), 3)
	if model := source.ColorModel(); model == color.GrayModel || model == color.Gray16Model {
		flat = picture.New(bounds.Dx(), bounds.Dy(), 1)
	}
	// The samples are premultiplied, and so over black.
	var white uint8
	if !rgba.Opaque() && needsWhite(rgba.Pix) {
		white = 255
	}
	for in, out := rgba.Pix, flat.Pixels; len(in) >= 4; in, out = in[4:], out[flat.Channels:] {
		backdrop := white &^ in[3]
		if out[0] = in[0] + backdrop; flat.Channels == 3 {
			out[1], out[2] = in[1]+backdrop, in[2]+backdrop
		}
	}
	return flat
}

// needsWhite chooses the backdrop. It is white, as in a viewer, unless the drawing is all in light
// ink, which would vanish on it.
func needsWhite(premultiplied []uint8) bool {
	for pixel := range slices.Chunk(premultiplied, 4) {
		if min(pixel[0], pixel[1], pixel[2]) < pixel[3]/2 {
			return true
		}
	}
	return false
}
