package cpu

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func roundUp(a, multiple int) int { return ceilDiv(a, multiple) * multiple }

// evenly returns the size of the fewest near-equal pieces of total, each a multiple of unit and
// no larger than about limit.
func evenly(total, limit, unit int) int {
	return roundUp(ceilDiv(total, ceilDiv(total, max(limit, unit))), unit)
}
