package arrayfile

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/hdf5"
	"github.com/percept-vision/percept/ports"
)

func open(t *testing.T, path string) *Variable {
	t.Helper()
	file, err := Open(path)
	if errors.Is(err, hdf5.ErrNoLibrary) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file.Root
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func saved(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkRamp(t *testing.T, v *Variable, shape ...int) {
	t.Helper()
	if !slices.Equal(v.Shape, shape) {
		t.Fatalf("%s has the shape %v", v.Where, v.Shape)
	}
	for i, value := range must(Values[float64](v)) {
		if value != float64(7*i%101) {
			t.Fatalf("%s has %v at %d", v.Where, value, i)
		}
	}
}

func expectBadInput(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if !ports.IsBadInput(err) || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want bad input with %q", err, word)
		}
	}
}

func TestEveryWritersNumbersAreReadExactly(t *testing.T) {
	for name, more := range map[string]string{
		"compressed.npz": "f2 big fortran", "compressed.mat": "outer.inner.x", "v73.mat": "outer.inner.x", "plain.h5": "f2 big soft /outer/inner/x",
	} {
		t.Run(name, func(t *testing.T) {
			root := open(t, "testdata/"+name)
			for field := range strings.FieldsSeq("f8 f4 i8 i4 i2 i1 u8 u4 u2 u1 " + more) {
				checkRamp(t, must(root.Field(field)), 3, 4, 5)
			}
			checkRamp(t, must(root.Field("large")), 70, 9, 11)
			for field, want := range map[string][]float64{"exact": {10000.000000001, -1e-300, math.Pi}, "negative": {-128, -1}, "flags": {1, 0, 1}} {
				if got := must(Values[float64](must(root.Field(field)))); !slices.Equal(got, want) {
					t.Errorf("%s is %v", field, got)
				}
			}
			_, err := Values[float32](must(root.Field("complex")))
			expectBadInput(t, err, name+":complex cannot be read")
			_, err = root.Field("exakt")
			expectBadInput(t, err, name, `did you mean "exact"`)
		})
	}
	checkRamp(t, open(t, "testdata/plain.npy"), 3, 4, 5)
	checkRamp(t, open(t, "testdata/version3.npy"), 3, 4, 5)
	for _, name := range []string{"plain.npz", "plain.mat", "big-endian.mat"} {
		checkRamp(t, must(open(t, "testdata/"+name).Field("f8")), 3, 4, 5)
	}
}

func TestEveryWritersTextIsReadExactly(t *testing.T) {
	for name, fields := range map[string]string{
		"compressed.npz": "words bytes", "plain.npz": "words", "compressed.mat": "words cells", "plain.mat": "words cells",
		"v73.mat": "words cells", "plain.h5": "words bytes",
	} {
		t.Run(name, func(t *testing.T) {
			root := open(t, "testdata/"+name)
			for field := range strings.FieldsSeq(fields) {
				v := must(root.Field(field))
				if got := must(v.Texts()); !slices.Equal(got, []string{"cat", "größe", "錯視 1"}) || v.Len() != 3 {
					t.Errorf("%s is %q, of shape %v", field, got, v.Shape)
				}
			}
		})
	}
}

func TestArraysTooLargeForMemoryGoThroughScratchFiles(t *testing.T) {
	defer func(limit int64) { mostInMemory = limit }(mostInMemory)
	mostInMemory = 100
	for _, name := range []string{"compressed.npz", "compressed.mat", "v73.mat", "plain.h5"} {
		t.Run(name, func(t *testing.T) { checkRamp(t, must(open(t, "testdata/"+name).Field("large")), 70, 9, 11) })
	}
	mostInMemory = 4 * narrowTileRows * 8
	for _, shape := range [][]int{{narrowTileRows + 7, 5, 7}, {3*narrowTileRows + 1, 2, 3}, {narrowTileRows + 1, 2, 2}} {
		values := make([]float32, product(shape))
		for i := range values {
			values[i] = float32(7 * i % 101)
		}
		var file bytes.Buffer
		must(0, WriteMAT(&file, "x", ports.Array{Shape: shape, Values: values}))
		checkRamp(t, must(open(t, saved(t, file.Bytes())).Field("x")), shape...)
	}
}

func TestAStreamOfSeveralPiecesIsReadWholeAndChecked(t *testing.T) {
	array := ports.Array{Shape: []int{7, pieceBytes / 8}, Values: make([]float32, 7*pieceBytes/8)}
	for i := range array.Values {
		array.Values[i] = float32(7 * i % 101)
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	must(must(archive.CreateHeader(&zip.FileHeader{Name: "x.npy"})).Write(append(NPYHeader(array.Shape), array.Bytes()...)))
	must(0, archive.Close())
	checkRamp(t, must(open(t, saved(t, file.Bytes())).Field("x")), array.Shape...)
	file.Bytes()[3*pieceBytes]++
	_, err := readFile(saved(t, file.Bytes()))
	expectBadInput(t, err, "checksum")
}

func TestFailedUnpackingIsRepeatedOnlyIfItWasInterrupted(t *testing.T) {
	tries := 0
	stored := new(File).pack(1, nil, func(context.Context, io.WriterAt) error {
		tries++
		return io.ErrNoProgress
	})
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, ctx := range []context.Context{interrupted, t.Context(), t.Context()} {
		if _, err := stored.source.ready(ctx); !errors.Is(err, io.ErrNoProgress) {
			t.Fatal(err)
		}
	}
	if tries != 2 {
		t.Errorf("it was tried %d times", tries)
	}
}

func TestChosenRowsAndColumnsOfWrittenAndTransposedArrays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 40 {
		height, width := 1+random.IntN(9), 1+random.IntN(9)
		array := ports.Array{Shape: []int{height, width}, Values: make([]float32, height*width)}
		for i := range array.Values {
			array.Values[i] = random.Float32()
		}
		var file bytes.Buffer
		var v *Variable
		if trial%2 == 0 {
			v = open(t, saved(t, append(NPYHeader(array.Shape), array.Bytes()...)))
		} else {
			must(0, WriteMAT(&file, "a_long_name", array))
			v = must(open(t, saved(t, file.Bytes())).Field("a_long_name"))
		}
		rows, columns := random.Perm(height)[:1+random.IntN(height)], random.Perm(width)[:1+random.IntN(width)]
		got, turned := make([]float32, len(rows)*len(columns)), make([]float32, len(rows)*len(columns))
		must(0, Gather(t.Context(), v, width, rows, columns, got))
		must(0, Gather(t.Context(), v.Transposed(), height, columns, rows, turned))
		for i, row := range rows {
			for j, column := range columns {
				if want := array.Row(row)[column]; got[i*len(columns)+j] != want || turned[j*len(rows)+i] != want {
					t.Fatalf("trial %d: row %d, column %d differs", trial, row, column)
				}
			}
		}
	}
}

// readAll reads all that is readable, and returns the first error.
func readAll(v *Variable) (err error) {
	switch v.Kind {
	case Numbers:
		_, err = Values[float64](v)
	case Text, Cells:
		_, err = v.Texts()
	case Record:
		for _, name := range v.Names() {
			if field, failure := v.Field(name); failure != nil {
				return failure
			} else if err = readAll(field); err != nil {
				return err
			}
		}
	}
	return err
}

func readFile(path string) (*Variable, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Root, readAll(file.Root)
}

func TestACutOffFileSaysSo(t *testing.T) {
	for _, name := range []string{"plain.npy", "plain.npz", "compressed.npz", "plain.mat", "compressed.mat", "v73.mat", "plain.h5"} {
		t.Run(name, func(t *testing.T) {
			whole, data := open(t, "testdata/"+name), must(os.ReadFile("testdata/"+name))
			path := saved(t, data)
			for end := len(data) - 1; end >= 0; end -= 1 + len(data)/150 {
				must(0, os.Truncate(path, int64(end)))
				root, err := readFile(path)
				// MAT v5 has no total size, so a cut between variables only shortens the list.
				if err == nil && len(root.Names()) < len(whole.Names()) || name == "plain.h5" && end < 520 {
					continue
				}
				expectBadInput(t, err, path, "cut off")
			}
		})
	}
}

func TestDamagedFilesGiveBadInputOrValues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"version3.npy", "plain.npz", "plain.mat", "compressed.mat", "big-endian.mat"} {
		data, path, refused := must(os.ReadFile("testdata/"+name)), saved(t, nil), 0
		for range 100 {
			changed := slices.Clone(data)
			for range 3 {
				changed[random.IntN(len(data))] = []byte{0, 0xff, 0x7f, '9', byte(random.Uint32())}[random.IntN(5)]
			}
			must(0, os.WriteFile(path, changed, 0o600))
			if _, err := readFile(path); err != nil {
				refused++
				expectBadInput(t, err, path)
			}
		}
		if refused == 0 {
			t.Errorf("no damage to %s was noticed", name)
		}
	}
}

func TestAbsurdShapesAreRefusedBeforeRoomIsMade(t *testing.T) {
	for shape, want := range map[[2]int]string{{1e6, 1e6}: "is cut off", {1 << 40, 1 << 40}: "claims the shape"} {
		_, err := Open(saved(t, NPYHeader(shape[:])))
		expectBadInput(t, err, want, fmt.Sprint(shape))
	}
}

func TestNothingButTheFileIsRead(t *testing.T) {
	_, err := must(open(t, "testdata/compressed.npz").Field("objects")).Texts()
	expectBadInput(t, err, "never unpickled")
	_, err = Values[float64](must(open(t, "testdata/compressed.mat").Field("sparse")))
	expectBadInput(t, err, "sparse matrix")

	t.Chdir("testdata") // The files that it points to are there.
	root := open(t, "refused.h5")
	for name, want := range map[string]string{
		"link": "links to another file", "indirect": "links to another file", "external": "other files", "virtual": "other files",
		"lzf": "filter", "huge": "claims 8000000000000 bytes",
	} {
		v, err := root.Field(name)
		if err == nil {
			err = readAll(v)
		}
		expectBadInput(t, err, "refused.h5:"+name, want)
	}
}
