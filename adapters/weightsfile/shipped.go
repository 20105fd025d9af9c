package weightsfile

import (
	"embed"
	"os"
	"slices"
	"strings"

	"github.com/percept-vision/percept/sdk/tensorfile"
)

// Each file is made by the config of its name.
//
//go:embed shipped
var shipped embed.FS

const shippedExtension = ".safetensors"

// ShippedNames lists the weights that the program carries.
func ShippedNames() (names []string) {
	files, _ := shipped.ReadDir("shipped")
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), shippedExtension))
	}
	return names
}

// IsShipped reports whether weights are the program's own. A user's file of that name comes first, but not a run's folder.
func IsShipped(name string) bool {
	info, err := os.Stat(name)
	return slices.Contains(ShippedNames(), name) && (err != nil || info.IsDir())
}

func openShipped(name string) (*tensorfile.File, error) {
	file, err := shipped.Open("shipped/" + name + shippedExtension)
	if err != nil {
		return nil, err
	}
	return tensorfile.OpenSource(file.(tensorfile.Source), name)
}
