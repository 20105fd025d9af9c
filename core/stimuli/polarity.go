package stimuli

import "github.com/percept-vision/percept/core/picture"

// LightOnDark returns a picture in grey, with its figure as the light part. The ground is what
// most of the border shows, so a dark figure on a light ground, such as a silhouette, is inverted.
func LightOnDark(source picture.Picture) picture.Picture {
	source = source.Grey()
	lightOverDark := 0
	for y := range source.Height {
		step := 1
		if y > 0 && y < source.Height-1 {
			step = max(source.Width-1, 1)
		}
		for x := 0; x < source.Width; x += step {
			lightOverDark += 2*int(source.Pixels[y*source.Width+x]/128) - 1
		}
	}
	if lightOverDark <= 0 {
		return source
	}
	inverted := picture.New(source.Width, source.Height, 1)
	for i, level := range source.Pixels {
		inverted.Pixels[i] = 255 - level
	}
	return inverted
}
