package e2e

import (
	"encoding/csv"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/tests/rig"
)

func (d desk) path(name string) string { return filepath.Join(d.folder, name) }

func (d desk) write(name string, content []byte) {
	_ = os.MkdirAll(filepath.Dir(d.path(name)), 0o777)
	if err := os.WriteFile(d.path(name), content, 0o666); err != nil {
		d.Fatal(err)
	}
}

func (d desk) read(name string) string { return string(rig.Must(os.ReadFile(d.path(name)))(d.T)) }

func (d desk) has(name string) bool {
	info, err := os.Stat(d.path(name))
	return err == nil && info.Size() > 0
}

func (d desk) records(name string) [][]string {
	return rig.Must(csv.NewReader(strings.NewReader(d.read(name))).ReadAll())(d.T)
}

func (d desk) expectWords(file string, words ...string) {
	d.Helper()
	text := d.read(file)
	for _, word := range words {
		if !strings.Contains(text, word) {
			d.Errorf("%s lacks %q", file, word)
		}
	}
}

func (d desk) writeTimes(pattern string) map[string]time.Time {
	times := map[string]time.Time{}
	paths, _ := filepath.Glob(d.path(pattern))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			times[path] = info.ModTime()
		}
	}
	return times
}

// files has the content of all that lies below a folder, by its path from there.
func (d desk) files(folder string) map[string]string {
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(d.path(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if files[name] = ""; err == nil && !entry.IsDir() {
			files[name] = d.read(folder + "/" + name)
		}
		return err
	}); err != nil {
		d.Fatal(err)
	}
	return files
}

// sameFiles expects two folders to have the same names and bytes, but for the files that hold times.
// Events have a time of fixed length, so one that was doubled or lost shows in their file's.
func (d desk) sameFiles(one, other string) {
	d.Helper()
	want, got := d.files(one), d.files(other)
	if wanted, names := slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got)); !slices.Equal(wanted, names) {
		d.Fatalf("%s holds %q, and %s holds %q", one, wanted, other, names)
	}
	for name, content := range want {
		switch base := filepath.Base(name); {
		case content == got[name], base == "run.json", base == "timings.json":
		case strings.Contains(base, "tfevents") && len(content) == len(got[name]):
		default:
			d.Errorf("%s differs between %s and %s", name, one, other)
		}
	}
}

// savePictures writes simulated blocks, with one subfolder a class.
func savePictures(d desk, folder string, data rig.Blocks) (files []string) {
	for i, class := range data {
		files = append(files, folder+"/"+[]string{"top", "middle", "bottom"}[class]+"/"+string(rune('a'+i/3))+".png")
		d.write(files[i], rig.Must(imagefile.EncodePNG(rig.Must(data.Picture(i))(d.T)))(d.T))
	}
	return files
}
