package stimuli

import "github.com/percept-vision/percept/core/picture"

// LightOnDark returns a picture in grey, with its figure as the light part. A dark figure on a
// light ground, such as a silhouette, is inverted.
func LightOnDark(source picture.Picture) picture.Picture {
	source = source.Grey()
	if !HasLightGround(source) {
		return source
	}
	inverted := picture.New(source.Width, source.Height, 1)
	for i, level := range source.Pixels {
		inverted.Pixels[i] = 255 - level
	}
	return inverted
}

// HasLightGround reports whether over three quarters of a picture's border are light.
// Half would not do: some of Fashion-MNIST's light garments cover that much.
func HasLightGround(source picture.Picture) bool {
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
	return 4*light > 3*border
}
