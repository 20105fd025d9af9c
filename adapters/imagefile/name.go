package imagefile

import (
	"cmp"
	"path"
	"strings"
)

// Stem is a name without its extension.
func Stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// Key leaves out what may differ between the stem of a picture and that of a file made for it: the
// letter case, and the zeros before a number. The stem may have folders, with slashes.
func Key(stem string) string {
	folder, file := path.Split(strings.ToLower(stem))
	if file != "" && strings.Trim(file, "0123456789") == "" {
		file = cmp.Or(strings.TrimLeft(file, "0"), "0")
	}
	return folder + file
}
