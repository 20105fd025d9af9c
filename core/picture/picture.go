// Package picture holds 8-bit images and prepares them for models.
package picture

// Picture is an 8-bit image, stored row by row with its channels interleaved.
type Picture struct {
	Width, Height int
	// Channels is 1 for grey and 3 for RGB.
	Channels int
	Pixels   []uint8
}

// New returns a black picture.
func New(width, height, channels int) Picture {
	return Picture{Width: width, Height: height, Channels: channels, Pixels: make([]uint8, width*height*channels)}
}

func (p Picture) line(y int) []uint8 {
	return p.Pixels[y*p.Width*p.Channels:][:p.Width*p.Channels]
}

// Preparation says how a picture becomes a model's input: it is given this many channels, resized
// to Size × Size, scaled to [0, 1], and standardised with one mean and deviation for each channel.
type Preparation struct {
	Size      int       `json:"size"`
	Channels  int       `json:"channels"`
	Mean      []float64 `json:"mean"`
	Deviation []float64 `json:"deviation"`
}
