package precomputed_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const size = 16

// stripe draws columns from and up to, in 16-bit RGB.
func stripe(side, from, to int, ink, ground color.Color) image.Image {
	drawing := image.NewRGBA64(image.Rect(0, 0, side, side))
	for i := range side * side {
		if drawing.Set(i%side, i/side, ground); i%side >= from && i%side < to {
			drawing.Set(i%side, i/side, ink)
		}
	}
	return drawing
}

func save(t *testing.T, folder, name string, drawing image.Image) {
	var encoded bytes.Buffer
	path := filepath.Join(folder, name)
	_, _ = png.Encode(&encoded, drawing), os.MkdirAll(filepath.Dir(path), 0o777)
	if err := os.WriteFile(path, encoded.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
}

// columns asks the plugin's process for labels, and gives the one column that each has its line in.
func columns(t *testing.T, plugins ports.Plugins, options ports.Options, names ...string) ([]int, error) {
	request := ports.TeacherRequest{Options: options, Names: names, Pictures: make([]picture.Picture, len(names)), Size: size}
	labels, err := rig.Must(plugins.Teacher(t.Context(), "precomputed"))(t).Label(t.Context(), request)
	var found []int
	for i, label := range labels {
		row := label.Pixels[:size]
		if !bytes.Equal(label.Pixels, bytes.Repeat(row, size)) || bytes.Count(row, []byte{0}) != size-1 || len(bytes.Trim(row, "\x00")) != 1 || bytes.Trim(row, "\x00")[0] < 200 {
			t.Errorf("%s is not one strong line: %v", names[i], row)
		}
		found = append(found, size-len(bytes.TrimLeft(row, "\x00")))
	}
	return found, err
}

func TestEveryWayToDrawALineGivesTheSameLabel(t *testing.T) {
	_, plugins := rig.Start(t)
	blue, folder := color.RGBA{B: 255, A: 255}, t.TempDir()
	for name, drawing := range map[string]image.Image{
		"plain":         stripe(size, 5, 6, color.White, color.Black),
		"thick":         stripe(size, 4, 7, color.White, color.Black),
		"greyish":       stripe(size, 5, 6, color.White, color.Gray{Y: 9}),
		"dark on white": stripe(size, 5, 6, color.Black, color.White),
		"blue on black": stripe(size, 5, 6, blue, color.Black),
		"blue on white": stripe(size, 5, 6, blue, color.White),
		"transparent":   stripe(size, 5, 6, color.Black, color.Transparent),
		"large":         stripe(14*size, 77, 78, color.White, color.Black),
		"small":         stripe(10, 3, 4, color.White, color.Black),
	} {
		save(t, folder, name+"/a.png", drawing)
		if got, err := columns(t, plugins, ports.Options{"folder": folder}, name+"/a.jpg"); err != nil || got[0] != 5 {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	save(t, folder, "half/a.png", stripe(size, 2, 9, color.White, color.Black))
	if _, err := columns(t, plugins, ports.Options{"folder": folder}, "half/a.jpg"); !ports.IsBadInput(err) || !strings.Contains(err.Error(), `a.png": 43% of it is bright`) {
		t.Error("an unclear label gave", err)
	}
	if got, err := columns(t, plugins, ports.Options{"folder": folder, "ink": "light"}, "half/a.jpg"); err != nil || got[0] != 5 {
		t.Errorf("with its ink named: got %v, %v", got, err)
	}
}

func TestLabelsAreMatchedByName(t *testing.T) {
	_, plugins := rig.Start(t)
	for _, c := range []struct{ files, pictures, failure string }{
		{files: "cat/a.png dog/a.png dog/b.c.TIF", pictures: "cat/a.jpg dog/a.jpg ./dog/b.c.png"},
		{files: "00000.png 00017.png 170.png 17.txt", pictures: "0 17 170"},
		{files: "1.png 01.png img.PNG a.png A.png", pictures: "1.jpg 01.jpg IMG.JPG a.jpg A.jpg"},
		{files: "a.jpg.png a.png.png a.png", pictures: "a.jpg a.png"},
		{files: "1.png 2.png", pictures: "1 2", failure: "counted from 0"},
		{files: "0.png", pictures: "0 1", failure: `1.png", nor that name`},
		{files: "0.png 00.png", pictures: "0", failure: `keep one of ["0.png" "00.png"]`},
		{files: "a.png a.bmp", pictures: "a.jpg", failure: `keep one of ["a.bmp" "a.png"]`},
		{files: "a.png", pictures: "a.jpg a.png", failure: `could be the label of "a.jpg" or of "a.png"`},
		{files: "a.png", pictures: "cat/a.jpg", failure: `"cat/a.jpg" has no label`},
		{files: "a.png", pictures: "../a.jpg", failure: "stays inside a folder"},
	} {
		folder := t.TempDir()
		for i, file := range strings.Fields(c.files) {
			save(t, folder, file, stripe(size, i, i+1, color.White, color.Black))
		}
		got, err := columns(t, plugins, ports.Options{"folder": folder}, strings.Fields(c.pictures)...)
		if (err != nil) != (c.failure != "") || err != nil && (!ports.IsBadInput(err) || !strings.Contains(err.Error(), c.failure)) {
			t.Errorf("%+v: got %v", c, err)
		}
		for i, column := range got {
			if column != i {
				t.Errorf("%+v: picture %d got label %d", c, i, column)
			}
		}
	}
}
