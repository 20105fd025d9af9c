package hdf5

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/tiling"
	"github.com/percept-vision/percept/ports"
)

func TestAMissingLibraryIsExplained(t *testing.T) {
	const missing = "testdata/no-libhdf5"
	if os.Getenv(LibraryVariable) == missing {
		if _, err := Open("a.h5"); !errors.Is(err, ErrNoLibrary) || !ports.IsBadInput(err) || !strings.Contains(err.Error(), installCommands) {
			t.Fatal(err)
		}
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), LibraryVariable+"="+missing)
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

type memory []byte

func (m memory) WriteAt(data []byte, offset int64) (int, error) { return copy(m[offset:], data), nil }

func TestBlocksOfAnyShapeFillTheWhole(t *testing.T) {
	if err := Load(); err != nil {
		t.Skip(err)
	}
	defer func(limit int) { blockBytes = limit }(blockBytes)
	file, err := Open("../arrayfile/testdata/plain.h5")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	large, _ := file.Root().Member("large")
	want := make([]float32, product(large.Shape))
	for i := range want {
		want[i] = float32(7 * i % 101)
	}
	whole, room, byLibrary := tiling.Box{Start: make([]int, 3), Count: large.Shape}, blockRoom{values: make([]byte, 4*len(want))}, make([]byte, 4*len(want))
	if !large.inflateBlock(whole, &room) || large.readBlock(whole, byLibrary) != nil || !slices.Equal(room.values, byLibrary) {
		t.Error("the chunks are not inflated as the library inflates them")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		blockBytes = 1 + random.IntN(3*len(want))
		raw, turned, got := make(memory, 4*len(want)), make(memory, 4*len(want)), make([]float32, len(want))
		if err := errors.Join(large.CopyTo(t.Context(), raw), large.CopyReversedTo(t.Context(), turned)); err != nil {
			t.Fatal(err)
		}
		if _, err := binary.Decode(raw, binary.LittleEndian, got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("blocks of %d bytes give other values", blockBytes)
		}
		for i, value := range want {
			if tiling.View[float32](turned)[tiling.ColumnMajorPosition(i, large.Shape)] != value {
				t.Fatalf("blocks of %d bytes put value %d elsewhere when the axes are reversed", blockBytes, i)
			}
		}
	}
}

func TestOnlySingleStringsAreReadTogether(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "names.h5"), make([]string, 300)
	w, err := Create(path)
	if errors.Is(err, ErrNoLibrary) {
		t.Skip(err)
	}
	for i := range want {
		want[i] = fmt.Sprint("name ", i)
		w.Strings(want[i], nil, want[i])
	}
	w.Strings("list", []int{2}, "a", "b")
	w.Group("group")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	file, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if got, err := file.Root().MemberStrings(want); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, name := range []string{"list", "group", "missing"} {
		if got, err := file.Root().MemberStrings([]string{want[0], name}); err == nil {
			t.Errorf("%s is read as %q", name, got)
		}
	}
}

func TestUnshufflingForEverySizeAndRemainder(t *testing.T) {
	for _, size := range []int{1, 2, 4, 8} {
		for length := range 200 {
			want, shuffled, count := make([]byte, length), make([]byte, length), length/size
			for i := range want {
				if want[i], shuffled[i] = byte(i), byte(i); i < count*size {
					shuffled[i] = byte(i%count*size + i/count)
				}
			}
			if got := unshuffle(shuffled, make([]byte, length), size); !slices.Equal(got, want) {
				t.Fatalf("values of %d bytes give %v", size, got)
			}
		}
	}
}
