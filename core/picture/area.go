package picture

import "math"

// ResizeArea resizes bit for bit as OpenCV's INTER_AREA does. A picture that has the size already is
// returned as it is, sharing its pixels.
func (p Picture) ResizeArea(width, height int) Picture {
	if p.Width == width && p.Height == height {
		return p
	}
	resized := New(width, height, p.Channels)
	switch {
	case p.Width < width || p.Height < height:
		resized.blend(p)
	case p.Width%width == 0 && p.Height%height == 0:
		resized.averageBlocks(p)
	default:
		resized.averageAreas(p)
	}
	return resized
}

func nearestLevel(value float32) uint8 { return uint8(min(math.RoundToEven(float64(value)), 255)) }

func (p Picture) averageBlocks(source Picture) {
	across, down := source.Width/p.Width, source.Height/p.Height
	share := 1 / float32(across*down)
	for y := range p.Height {
		line := p.line(y)
		for i := range line {
			sum, first := 0, i/p.Channels*across*p.Channels+i%p.Channels
			for row := range down {
				from := source.line(y*down + row)
				for column := range across {
					sum += int(from[first+column*p.Channels])
				}
			}
			if across == 2 && down == 2 {
				line[i] = uint8((sum + 2) / 4) // OpenCV rounds halves up here alone
			} else {
				line[i] = nearestLevel(float32(sum) * share)
			}
		}
	}
}

// overlap is the run of source pixels that one pixel covers along an axis, with their shares of it.
type overlap struct {
	first  int
	shares []float32
}

func overlaps(from, to int) []overlap {
	const sliver = 1e-3
	scale, all := 1/(float64(to)/float64(from)), make([]overlap, to)
	for i := range all {
		start := float64(float64(i) * scale)
		end, cell := start+scale, min(scale, float64(from)-start)
		last := min(int(end), from-1)
		o := overlap{first: min(int(math.Ceil(start)), last)}
		whole := last - o.first
		if part := float64(o.first) - start; part > sliver {
			o = overlap{o.first - 1, []float32{float32(part / cell)}}
		}
		for range whole {
			o.shares = append(o.shares, float32(1/cell))
		}
		if part := end - float64(last); part > sliver {
			o.shares = append(o.shares, float32(min(part, 1, cell)/cell))
		}
		all[i] = o
	}
	return all
}

// averageAreas sums in OpenCV's order. The conversions keep a compiler from fusing products and sums.
func (p Picture) averageAreas(source Picture) {
	columns := overlaps(source.Width, p.Width)
	narrowed, sums := make([]float32, p.Width*p.Channels), make([]float32, p.Width*p.Channels)
	held := -1
	for y, rows := range overlaps(source.Height, p.Height) {
		clear(sums)
		for k, share := range rows.shares {
			if held != rows.first+k {
				held = rows.first + k
				narrow(narrowed, source.line(held), columns)
			}
			for i, value := range narrowed {
				sums[i] += float32(share * value)
			}
		}
		line := p.line(y)
		for i, sum := range sums {
			line[i] = nearestLevel(sum)
		}
	}
}

func narrow(into []float32, line []uint8, columns []overlap) {
	if len(into) == len(columns) {
		for x, column := range columns {
			into[x] = 0
			for k, share := range column.shares {
				into[x] += float32(float32(line[column.first+k]) * share)
			}
		}
		return
	}
	for x, column := range columns {
		var r, g, b float32
		for k, share := range column.shares {
			rgb := line[3*(column.first+k):][:3]
			r, g, b = r+float32(float32(rgb[0])*share), g+float32(float32(rgb[1])*share), b+float32(float32(rgb[2])*share)
		}
		into[3*x], into[3*x+1], into[3*x+2] = r, g, b
	}
}

// neighbours are the two source pixels of one pixel along an axis, with weights that add up to 2048.
type neighbours struct{ first, second, ofFirst, ofSecond int }

func pairUp(from, to int, stopAtEnd bool) []neighbours {
	growth, all := float64(to)/float64(from), make([]neighbours, to)
	for i := range all {
		first := int(float64(i) * (1 / growth))
		beyond := float32(float64(i+1) - float64(float64(first+1)*growth))
		if beyond <= 0 || stopAtEnd && first >= from-1 {
			beyond = 0
		}
		beyond -= float32(int(beyond))
		fixed := func(share float32) int { return int(math.RoundToEven(float64(share * 2048))) }
		all[i] = neighbours{min(first, from-1), min(first+1, from-1), fixed(1 - beyond), fixed(beyond)}
	}
	return all
}

// blend serves both axes if either grows.
func (p Picture) blend(source Picture) {
	columns := pairUp(source.Width, p.Width, true)
	for y, rows := range pairUp(source.Height, p.Height, false) {
		line, above, below := p.line(y), source.line(rows.first), source.line(rows.second)
		for x, column := range columns {
			for channel := range p.Channels {
				left, right := column.first*p.Channels+channel, column.second*p.Channels+channel
				upper := int(above[left])*column.ofFirst + int(above[right])*column.ofSecond
				lower := int(below[left])*column.ofFirst + int(below[right])*column.ofSecond
				line[x*p.Channels+channel] = uint8(((upper>>4)*rows.ofFirst>>16 + (lower>>4)*rows.ofSecond>>16 + 2) >> 2)
			}
		}
	}
}
