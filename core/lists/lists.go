// Package lists has the small operations on slices that the standard library lacks.
package lists

import (
	"cmp"
	"slices"
)

// Sequence lists the numbers below count.
func Sequence(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// Spread lists at most so many of the numbers below count, evenly spaced from 0.
func Spread(count, most int) []int {
	numbers := make([]int, min(count, most))
	for i := range numbers {
		numbers[i] = i * count / len(numbers)
	}
	return numbers
}

// Distinct sorts the values of some lists into a new one, with each value once.
func Distinct[T cmp.Ordered](lists ...[]T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// AppendNew appends the values that the list lacks. It suits short lists.
func AppendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

// Pick returns the values at some indices.
func Pick[T any](values []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}

// Number counts the distinct keys from 0, in the order in which they first appear, and gives each
// key's number.
func Number[Key comparable](keys []Key) (numbers []int, distinct []Key) {
	known := map[Key]int{}
	numbers = make([]int, len(keys))
	for i, key := range keys {
		number, ok := known[key]
		if !ok {
			number, distinct = len(distinct), append(distinct, key)
			known[key] = number
		}
		numbers[i] = number
	}
	return numbers, distinct
}
