package hdf5

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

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
	inflated, byLibrary, origin := make([]byte, 4*len(want)), make([]byte, 4*len(want)), make([]int, 3)
	if !large.inflateBlock(origin, large.Shape, inflated) || large.readBlock(origin, large.Shape, byLibrary) != nil || !slices.Equal(inflated, byLibrary) {
		t.Error("the chunks are not inflated as the library inflates them")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		blockBytes = 1 + random.IntN(3*len(want))
		raw, got := make(memory, 4*len(want)), make([]float32, len(want))
		if err := large.CopyTo(raw); err != nil {
			t.Fatal(err)
		}
		if _, err := binary.Decode(raw, binary.LittleEndian, got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("blocks of %d bytes give other values", blockBytes)
		}
	}
}
