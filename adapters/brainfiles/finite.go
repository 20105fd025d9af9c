package brainfiles

import (
	"math"
	"slices"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/ports"
)

// firstNotFinite is -1 if all are finite. It searches only if their sum, which is quicker to find, is not.
func firstNotFinite[T arrayfile.Float](values []T) int {
	faulty := func(value T) bool { return value*0 != 0 }
	var a, b, c, d T
	rest := values
	for ; len(rest) >= 8; rest = rest[8:] {
		a, b, c, d = a+(rest[0]+rest[4]), b+(rest[1]+rest[5]), c+(rest[2]+rest[6]), d+(rest[3]+rest[7])
	}
	if !faulty(a+b+c+d) && !slices.ContainsFunc(rest, faulty) {
		return -1
	}
	return slices.IndexFunc(values, faulty)
}

func notFinite(where, place string, value float64) error {
	fault := "infinite or too large"
	if math.IsNaN(value) {
		fault = "NaN"
	}
	return ports.BadInput("%s: %s is %s (counting from 1)", where, place, fault)
}
