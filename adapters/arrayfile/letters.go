package arrayfile

import (
	"strings"
	"unicode/utf16"
)

// rowTexts reads numbers as the letters of some texts of equal length, and trims their padding.
// Letters of one byte are UTF-8, of two UTF-16, and of four code points.
func rowTexts(letters *Variable, count int, padding string) ([]string, error) {
	if letters.stored.size > mostTextBytes {
		return nil, tooMuchText(letters.Where)
	}
	codes, err := Values[float32](letters)
	if err != nil || count == 0 {
		return nil, err
	}
	texts, length := make([]string, count), len(codes)/count
	for i := range texts {
		row := codes[i*length:][:length]
		switch letters.element.size {
		case 1:
			texts[i] = string(whole[byte](row))
		case 2:
			texts[i] = string(utf16.Decode(whole[uint16](row)))
		default:
			texts[i] = string(whole[rune](row))
		}
		texts[i] = strings.TrimRight(texts[i], padding)
	}
	return texts, nil
}

func whole[T byte | uint16 | rune](codes []float32) []T {
	letters := make([]T, len(codes))
	for i, code := range codes {
		letters[i] = T(code)
	}
	return letters
}

// characters describes a MATLAB char array, whose last axis runs along each text.
func characters(letters *Variable) *Variable {
	shape := letters.Shape[:max(len(letters.Shape)-1, 0)]
	padding := "\x00"
	if product(shape) > 1 {
		padding += " "
	}
	return &Variable{Where: letters.Where, Kind: Text, Shape: shape, texts: func() ([]string, error) { return rowTexts(letters, product(shape), padding) }}
}
