// Readfiles reads all of some brain data or features as decoding does, and prints their sum, for files.py.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/percept-vision/percept/adapters/brainfiles"
	"github.com/percept-vision/percept/core/lists"
)

const blockRows, blockUnits = 256, 4096

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: readfiles brain|features LOCATION")
	}
	read := readFeatures
	if os.Args[1] == "brain" {
		read = readBrain
	}
	fmt.Println(read(context.Background(), os.Args[2]))
}

func readBrain(ctx context.Context, location string) (total float64) {
	brain := must(brainfiles.Files{}.OpenBrain(ctx, location))
	defer brain.Close()
	for _, key := range brain.Keys() {
		must(brain.Labels(key))
	}
	voxels := must(brain.Select(""))
	block := make([]float64, blockRows*len(voxels))
	for rows := range slices.Chunk(lists.Sequence(brain.Samples()), blockRows) {
		values := block[:len(rows)*len(voxels)]
		total += sampleSum(must(values, brain.Read(ctx, rows, voxels, values)), len(voxels))
	}
	return total
}

func readFeatures(ctx context.Context, location string) (total float64) {
	features := must(brainfiles.Files{}.OpenFeatures(ctx, location))
	defer features.Close()
	layout := features.Layout()
	samples, block := lists.Sequence(layout.Samples), make([]float32, layout.Samples*blockUnits)
	for first := 0; first < layout.Units(); first += blockUnits {
		count := min(blockUnits, layout.Units()-first)
		values := block[:len(samples)*count]
		total += sampleSum(must(values, features.Read(ctx, samples, first, count, values)), count)
	}
	return total
}

// sampleSum adds every 64th column, which shows that both programs read the same.
func sampleSum[T float32 | float64](values []T, width int) (sum float64) {
	for row := range slices.Chunk(values, width) {
		for column := 0; column < width; column += 64 {
			sum += float64(row[column])
		}
	}
	return sum
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
