package hdf5

import "encoding/binary"

// unshuffle takes the first bytes of all values, then all the second bytes, and so on.
func unshuffle(data, into []byte, size int) []byte {
	if len(data) > len(into) {
		return nil
	}
	count, done := len(data)/size, 0
	if size%4 == 0 {
		done = count &^ 7
		for plane := 0; plane < size; plane += 4 {
			interleaveFour(into[min(plane, len(into)):], data[plane*count:], count, size)
		}
	}
	for plane := range size {
		for i := done; i < count; i++ {
			into[i*size+plane] = data[plane*count+i]
		}
	}
	copy(into[count*size:], data[count*size:])
	return into[:len(data)]
}

// interleaveFour places four planes of count bytes, eight values at a time, and leaves those that remain.
func interleaveFour(into, planes []byte, count, size int) {
	const evenBytes, evenPairs = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff
	order := binary.LittleEndian
	for i := 0; i+8 <= count; i += 8 {
		a, b := exchange(order.Uint64(planes[i:i+8]), order.Uint64(planes[count+i:count+i+8]), 8, evenBytes)
		c, d := exchange(order.Uint64(planes[2*count+i:2*count+i+8]), order.Uint64(planes[3*count+i:3*count+i+8]), 8, evenBytes)
		a, c = exchange(a, c, 16, evenPairs)
		b, d = exchange(b, d, 16, evenPairs)
		// Each word now has a value's four bytes, and above them those of the fourth value after it.
		put := func(value int, word uint64) {
			at := (i + value) * size
			order.PutUint32(into[at:at+4], uint32(word))
			order.PutUint32(into[at+4*size:at+4*size+4], uint32(word>>32))
		}
		put(0, a)
		put(1, b)
		put(2, c)
		put(3, d)
	}
}

// exchange swaps the odd fields of a with the even fields of b.
func exchange(a, b uint64, bits int, even uint64) (uint64, uint64) {
	difference := (a>>bits ^ b) & even
	return a ^ difference<<bits, b ^ difference
}
