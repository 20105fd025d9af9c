// Command peak prints the most floating-point operations a second that the named kernels reach on
// all cores at once, with their operands in the first cache.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/percept-vision/percept/adapters/cpu/kernels"
)

const rounds, calls, depth, tiles = 8, 100_000, 64, 4

func main() {
	set, err := kernels.Choose(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	rows, width, cores := tiles*kernels.ProductRows, set.Panel(), runtime.GOMAXPROCS(0)
	product, best := set.Product[kernels.ProductRows-1][width/set.Lanes-1], 0.0
	for range rounds {
		var running sync.WaitGroup
		start := time.Now()
		for range cores {
			running.Go(func() {
				a, b, c := make([]float32, rows*depth), make([]float32, depth*width), make([]float32, rows*width)
				for range calls {
					product(&c[0], &a[0], &b[0], &b[0], tiles, depth, width, width, depth, 1, width, 0, false, false)
				}
			})
		}
		running.Wait()
		best = max(best, float64(2*rows*depth*width*calls*cores)/time.Since(start).Seconds())
	}
	fmt.Println(best)
}
