package decoderfile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/percept-vision/percept/adapters/brainfiles"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

var errCutOff = errors.New("the file is cut off")

type reader struct {
	*os.File
	record bytes.Buffer
}

// OpenDecoder implements ports.DecoderFiles. A folder is taken for one of bdpy's decoders.
// Each pass over the blocks opens the file anew.
func (Files) OpenDecoder(ctx context.Context, path string) (ports.FittedDecoder, error) {
	if found, err := os.Stat(path); err == nil && found.IsDir() {
		return brainfiles.OpenDecoder(ctx, path)
	}
	r, info, err := open(path)
	if err != nil {
		return ports.FittedDecoder{}, err
	}
	_ = r.Close()
	return ports.FittedDecoder{DecoderInfo: info, Blocks: func(yield func(ports.LinearUnits, error) bool) {
		r, _, err := open(path)
		if err != nil {
			yield(ports.LinearUnits{}, err)
			return
		}
		defer r.Close()
		for done := 0; done < info.Units(); {
			units, err := r.block(info.Voxels, info.Units()-done)
			if err != nil {
				err = ports.BadInput("%s, after %d of %d units: %w", path, done, info.Units(), err)
			}
			if err = cmp.Or(ctx.Err(), err); !yield(units, err) || err != nil {
				return
			}
			done += units.Len()
		}
	}}, nil
}

func open(path string) (*reader, ports.DecoderInfo, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, ports.DecoderInfo{}, ports.BadInput("%w", err)
	}
	r := &reader{File: file}
	info, err := r.header()
	if err != nil {
		_ = r.Close()
		return nil, info, ports.BadInput("%s: %w", path, err)
	}
	return r, info, nil
}

func (r *reader) header() (info ports.DecoderInfo, err error) {
	start := make([]byte, len(magic)+4)
	if _, err := io.ReadFull(r, start); err != nil || !bytes.HasPrefix(start, []byte(magic)) {
		return info, errors.New("this is not a decoder: 'percept decode fit' writes one")
	}
	if stated := order.Uint32(start[len(magic):]); stated != version {
		return info, fmt.Errorf("the decoder has format version %d, and this program reads version %d", stated, version)
	}
	record, err := r.next()
	if err != nil {
		return info, err
	}
	if err = json.Unmarshal(record, &info); err != nil {
		return info, err
	}
	if graph.Shape(info.Shape).Check() != nil || info.Voxels < 1 || info.Columns != nil && len(info.Columns) != info.Voxels {
		return info, fmt.Errorf("the header has %d voxels, %d columns and the shape %v", info.Voxels, len(info.Columns), info.Shape)
	}
	for _, count := range []int{len(info.Site.Places), len(info.Site.Positions)} {
		if count != 0 && count != info.Voxels {
			return info, fmt.Errorf("the header has %d voxels, and a site of %d", info.Voxels, count)
		}
	}
	return info, nil
}

// next returns a record, and takes memory only for what the file really holds.
func (r *reader) next() ([]byte, error) {
	var prefix struct {
		Length   int64
		Checksum uint32
	}
	r.record.Reset()
	err := binary.Read(r, order, &prefix)
	if err == nil {
		_, err = io.CopyN(&r.record, r, prefix.Length)
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errCutOff
	case err == nil && crc32.ChecksumIEEE(r.record.Bytes()) != prefix.Checksum:
		return nil, errors.New("the file is damaged: a checksum differs")
	}
	return r.record.Bytes(), err
}

func (r *reader) block(area, left int) (units ports.LinearUnits, err error) {
	record, err := r.next()
	if err != nil {
		return units, err
	}
	var c counts
	at, err := binary.Decode(record, order, &c)
	if err != nil || int(c.Biases) > left || len(record)-at != 4*int(c.Voxels)+4*int(c.Weights)+8*int(c.Biases) {
		return units, errors.New("a block's counts do not fit it")
	}
	units = ports.LinearUnits{Voxels: make([]int32, c.Voxels), Weights: make([]float32, c.Weights), Biases: make([]float64, c.Biases)}
	for _, part := range []any{units.Voxels, units.Weights, units.Biases} {
		// The lengths have been checked.
		length, _ := binary.Decode(record[at:], order, part)
		at += length
	}
	return units, units.Check(area)
}
