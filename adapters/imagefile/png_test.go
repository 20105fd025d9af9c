package imagefile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image/png"
	"io"
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestPaethIsTheStandardsForAllNeighbours(t *testing.T) {
	distance := func(a, b int) int { return max(a-b, b-a) }
	for levels := range 1 << 24 {
		left, up, corner := levels>>16, levels>>8&255, levels&255
		want, guess := left, left+up-corner
		for _, other := range [...]int{up, corner} {
			if distance(other, guess) < distance(want, guess) {
				want = other
			}
		}
		if got := paeth(uint8(left), uint8(up), uint8(corner)); int(got) != want {
			t.Fatalf("paeth(%d, %d, %d) is %d, not %d", left, up, corner, got, want)
		}
	}
}

// randomPNG has noise behind any filters, in two chunks of data and after one of text.
func randomPNG(random *rand.Rand) []byte {
	kind := [][2]int{{0, 1}, {2, 3}, {6, 4}}[random.IntN(3)]
	width, height := 1+random.IntN(9), 1+random.IntN(9)
	var packed bytes.Buffer
	stream := zlib.NewWriter(&packed)
	for range height {
		row := []byte{byte(random.IntN(filterPaeth + 1))}
		for range width * kind[1] {
			row = append(row, byte(random.Uint32()))
		}
		_, _ = stream.Write(row)
	}
	_ = stream.Close()
	header := append(binary.BigEndian.AppendUint64(nil, uint64(width<<32|height)), 8, byte(kind[0]), 0, 0, 0)
	file := appendChunk(appendChunk([]byte(pngSignature), "IHDR", header), "tEXt", []byte("a\x00b"))
	file = appendChunk(file, "IDAT", packed.Next(random.IntN(packed.Len())))
	return appendChunk(appendChunk(file, "IDAT", packed.Bytes()), "IEND", nil)
}

func TestCommonPNGsAreReadAsTheLibraryReadsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 600 {
		file, sound := randomPNG(random), trial%3 == 0
		if !sound {
			file[random.IntN(len(file))] ^= 1 << random.IntN(8)
		}
		if trial%3 == 2 {
			file = withChecksums(file)
		}
		got, read := decodeCommonPNG(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
		if !read && !sound {
			continue
		}
		if want, err := png.Decode(bytes.NewReader(file)); err != nil || !reflect.DeepEqual(got, flatten(want)) {
			t.Fatalf("trial %d: read %v; the library has %v, %v", trial, got, want, err)
		}
	}
}
