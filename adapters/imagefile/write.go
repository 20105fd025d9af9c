package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/percept-vision/percept/core/picture"
)

// Compressors are kept, since each has far more memory than a small picture.
var thorough, quick = compressors(zlib.DefaultCompression), compressors(zlib.BestSpeed)

func compressors(level int) *sync.Pool {
	return &sync.Pool{New: func() any {
		compressor, _ := zlib.NewWriterLevel(nil, level)
		return compressor
	}}
}

// EncodePNG returns the picture as a PNG file's bytes.
func EncodePNG(p picture.Picture) ([]byte, error) { return encodePNG(p, thorough) }

// EncodePNGQuickly is EncodePNG for many files, which come out somewhat larger.
func EncodePNGQuickly(p picture.Picture) ([]byte, error) { return encodePNG(p, quick) }

// encodePNG stores each row as its difference from the one above. image/png tries five filters on
// each, which takes as long as a GAN needs to draw the picture.
func encodePNG(p picture.Picture, pool *sync.Pool) ([]byte, error) {
	const bitDepth = 8
	width := p.Width * p.Channels
	filtered, above := make([]byte, (1+width)*p.Height), make([]byte, width)
	for y := range p.Height {
		row, line := p.Pixels[y*width:][:width], filtered[y*(1+width):][:1+width]
		line[0] = filterUp
		for x, level := range row {
			line[1+x] = level - above[x]
		}
		above = row
	}
	var packed bytes.Buffer
	compressor := pool.Get().(*zlib.Writer)
	defer pool.Put(compressor)
	compressor.Reset(&packed)
	_, err := compressor.Write(filtered)
	err = errors.Join(err, compressor.Close())

	number, colourType := binary.BigEndian.AppendUint32, byte(p.Channels-1)
	header := append(number(number(nil, uint32(p.Width)), uint32(p.Height)), bitDepth, colourType, 0, 0, 0)
	file := appendChunk([]byte(pngSignature), "IHDR", header)
	return appendChunk(appendChunk(file, "IDAT", packed.Bytes()), "IEND", nil), err
}

func appendChunk(file []byte, name string, body []byte) []byte {
	file = append(append(binary.BigEndian.AppendUint32(file, uint32(len(body))), name...), body...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[len(file)-len(body)-len(name):]))
}
