package arrayfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/hdf5"
	"github.com/percept-vision/percept/tests/fuzzing"
)

// explorer reads all that a file holds, up to a number of variables, since a group can hold itself.
type explorer struct {
	*testing.T
	path string
	left int
	// found has the values, as text.
	found []string
}

func explore(t *testing.T, data []byte) (found []string, refused bool) {
	e := explorer{T: t, path: saved(t, data), left: 100}
	file, err := Open(e.path)
	if errors.Is(err, hdf5.ErrNoLibrary) {
		t.Skip(err)
	}
	if fuzzing.Refused(t, err, e.path) {
		return nil, true
	}
	defer file.Close()
	e.visit(file.Root)
	return e.found, false
}

func (e *explorer) visit(v *Variable) {
	if e.left--; e.left < 0 || v.Len() > 1<<16 {
		return
	}
	switch v.Kind {
	case Unreadable:
		if !fuzzing.Refused(e, v.Expect(Numbers), e.path) {
			e.Fatal("an unreadable variable gives no reason")
		}
	case Record:
		for _, field := range v.Fields() {
			if e.visit(field); e.left < 0 {
				break
			}
		}
	case Cells:
		cells, err := v.Cells()
		e.checkCount(v, len(cells), err)
		for _, cell := range cells {
			e.visit(cell)
		}
	case Numbers:
		_, err := Values[float32](v.Transposed())
		fuzzing.Refused(e, err, e.path)
		fallthrough
	case Text:
		texts, err := v.Texts()
		e.checkCount(v, len(texts), err)
		e.found = append(e.found, texts...)
	}
}

func (e *explorer) checkCount(v *Variable, count int, err error) {
	if !fuzzing.Refused(e, err, e.path) && count != v.Len() {
		e.Fatalf("%s has the shape %v and %d values", v.Where, v.Shape, count)
	}
}

// checkPacking demands that a file holds the same however it is packed.
func checkPacking(t *testing.T, plain, packed []byte) {
	fuzzing.Frugal(t, 256)
	want, _ := explore(t, plain)
	if got, refused := explore(t, packed); !refused && len(want) > 0 && !slices.Equal(got, want) {
		t.Fatalf("%.200s, once packed, is %.200s", fmt.Sprint(want), fmt.Sprint(got))
	}
}

func FuzzNPY(f *testing.F) {
	for _, archive := range fuzzing.Files(f, "testdata/*.npz") {
		for array := range maps.Values(fuzzing.Unzip(archive)) {
			f.Add(array[len(npyMagic):min(len(array), 1024)])
		}
	}
	for _, array := range fuzzing.Files(f, "testdata/*.npy") {
		f.Add(array[len(npyMagic):])
	}
	f.Fuzz(func(t *testing.T, afterMagic []byte) {
		array := append([]byte(npyMagic), afterMagic...)
		checkPacking(t, array, fuzzing.Zip(map[string][]byte{"x.npy": array}, len(array)%2 == 0))
	})
}

// FuzzNPZ changes the archive itself.
func FuzzNPZ(f *testing.F) {
	for _, archive := range fuzzing.Files(f, "testdata/*.npz", "../brainfiles/testdata/*.npz") {
		f.Add(archive[2:])
	}
	f.Fuzz(func(t *testing.T, afterMagic []byte) {
		fuzzing.Frugal(t, 256)
		explore(t, append([]byte("PK"), afterMagic...))
	})
}

func FuzzMAT(f *testing.F) {
	const text = 124
	for _, file := range fuzzing.Files(f, "testdata/plain.mat", "testdata/compressed.mat", "testdata/big-endian.mat", "../brainfiles/testdata/bdata-v5.mat") {
		f.Add(file[text:])
		plain := fuzzing.ExpandMAT(file)
		f.Add(plain[text:min(len(plain), 8192)])
	}
	f.Fuzz(func(t *testing.T, afterText []byte) {
		file := append(make([]byte, text), afterText...)
		checkPacking(t, file, fuzzing.CompressMAT(file))
	})
}

// FuzzHDF5 changes a few of the bytes that are in use, since to move any would break every address.
func FuzzHDF5(f *testing.F) {
	files := fuzzing.Files(f, "testdata/*.h5", "testdata/v73.mat", "../brainfiles/testdata/*.h5", "../brainfiles/testdata/bdata-v73.mat")
	used := make([][]int, len(files))
	for i, file := range files {
		for at := 8; at < len(file); at++ {
			if file[at] != 0 || file[at-1] != 0 || file[at-4] != 0 {
				used[i] = append(used[i], at)
			}
		}
		f.Add(uint8(i), []byte{0, 1, 1})
	}
	f.Fuzz(func(t *testing.T, number uint8, changes []byte) {
		fuzzing.Frugal(t, 512)
		file, used := slices.Clone(files[int(number)%len(files)]), used[int(number)%len(files)]
		for ; len(changes) >= 3; changes = changes[3:] {
			file[used[int(binary.LittleEndian.Uint16(changes))%len(used)]] ^= changes[2]
		}
		explore(t, file)
	})
}
