package report

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"math"
	"strings"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/core/stimuli"
)

func dataURI(p picture.Picture) (template.URL, error) {
	encoded, err := imagefile.EncodePNG(p)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded)), err
}

// densities are the screen pixels to a CSS pixel of common screens, scalings and browser zooms.
var densities = []float64{0.5, 2.0 / 3, 0.75, 0.8, 0.9, 1.1, 1.125, 1.2, 1.25, 4.0 / 3, 1.35, 1.375, 1.5, 1.6, 1.65, 1.75, 1.8, 1.875, 2.2, 2.25, 2.5, 2.625, 2.75, 2.8125, 3.5, 3.75}

// pixelRules sets --pixel, the width of one pixel of a stimulus, to a whole number of the screen's
// pixels. At any other scale a grating's lines come out uneven, and the moiré is a new stimulus.
func pixelRules(size int) template.CSS {
	zoom := float64(max(1, stimuli.PublishedSize/max(1, size)))
	var rules strings.Builder
	fmt.Fprintf(&rules, ":root{--pixel:%gpx;--phone-pixel:1px}\n", zoom)
	for _, density := range densities {
		fmt.Fprintf(&rules, "@media (min-resolution:%.3fdppx) and (max-resolution:%.3fdppx){:root{--pixel:%.7fpx;--phone-pixel:%.7fpx}}\n",
			density-0.005, density+0.005, max(1, math.Round(zoom*density))/density, max(1, math.Floor(density))/density)
	}
	return template.CSS(rules.String())
}
