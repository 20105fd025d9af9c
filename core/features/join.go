package features

import "github.com/percept-vision/percept/core/picture"

// Join puts sets of pictures end to end.
func Join(sets ...Pictures) (joined Pictures) {
	for _, set := range sets {
		joined.Names = append(joined.Names, set.Names...)
	}
	joined.Read = func(index int) (picture.Picture, error) {
		rest := sets
		for ; index >= len(rest[0].Names); rest = rest[1:] {
			index -= len(rest[0].Names)
		}
		return rest[0].Read(index)
	}
	return joined
}
