package stimuli

import "github.com/percept-vision/percept/core/picture"

// LightOnDark returns a picture in grey, with its figure as the light part. A dark figure on a
// light ground, such as a silhouette, is known by a border that is over three quarters light, and
// is inverted. Half would not do: some of Fashion-MNIST's light garments cover that much.
func LightOnDark(source picture.Picture) picture.Picture {
	source = source.Grey()
	light, border := 0, 0
	for y := range source.Height {
		step := 1
		if y > 0 && y < source.Height-1 {
			step = max(source.Width-1, 1)
		}
		for x := 0; x < source.Width; x += step {
			light, border = light+int(source.Pixels[y*source.Width+x]/128), border+1
		}
	}
	if 4*light <= 3*border {
		return source
	}
	inverted := picture.New(source.Width, source.Height, 1)
	for i, level := range source.Pixels {
		inverted.Pixels[i] = 255 - level
	}
	return inverted
}
