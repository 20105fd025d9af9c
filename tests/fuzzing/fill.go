package fuzzing

import (
	"math"
	"math/rand/v2"
	"reflect"
)

// Markup is among the texts that Fill gives. No page may hold it as it is.
const Markup = "<script>"

// Fill sets every exported field of what into points to, each by one byte of choices, so that a changed
// byte gives another sound document, where in JSON it would give a syntax error. Words are texts that mean
// something to the reader.
func Fill(into any, choices []byte, words ...string) {
	f := filler{choices, append([]string{"", Markup, "=1+1"}, words...)}
	f.fill(reflect.ValueOf(into).Elem())
}

// Choices is a seed for Fill, of choices that are not extreme.
func Choices(seed uint64, count int) []byte {
	random, choices := rand.New(rand.NewPCG(seed, 0)), make([]byte, count)
	for i := range choices {
		choices[i] = byte(1 + random.IntN(2) + 4*random.IntN(extreme/4))
	}
	return choices
}

// extreme is the first choice that gives a number at the edge of its type.
const extreme = 240

type filler struct {
	choices []byte
	words   []string
}

func (f *filler) fill(value reflect.Value) {
	if len(f.choices) == 0 || !value.CanSet() {
		return
	}
	choice := int(f.choices[0])
	f.choices = f.choices[1:]
	small := choice % 4
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		value.SetBool(choice%2 == 1)
	case kind == reflect.String:
		value.SetString(f.words[choice%len(f.words)])
	case value.CanInt() && choice >= extreme:
		value.SetInt([]int64{-1, 1 << 30, math.MaxInt64, math.MinInt64}[small])
	case value.CanInt():
		value.SetInt(int64(small))
	case value.CanUint():
		value.SetUint(uint64(choice))
	case value.CanFloat() && choice >= extreme:
		value.SetFloat([]float64{-1, 1e30, math.MaxFloat64, math.SmallestNonzeroFloat64}[small])
	case value.CanFloat():
		value.SetFloat(float64(small) / 3)
	case kind == reflect.Pointer && small > 0:
		value.Set(reflect.New(value.Type().Elem()))
		f.fill(value.Elem())
	case kind == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), small, small))
		for i := range small {
			f.fill(value.Index(i))
		}
	case kind == reflect.Map:
		value.Set(reflect.MakeMap(value.Type()))
		for range small {
			key, entry := reflect.New(value.Type().Key()).Elem(), reflect.New(value.Type().Elem()).Elem()
			f.fill(key)
			f.fill(entry)
			value.SetMapIndex(key, entry)
		}
	case kind == reflect.Struct:
		for i := range value.NumField() {
			f.fill(value.Field(i))
		}
	}
}
