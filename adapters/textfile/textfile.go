// Package textfile reads text as people save it: in UTF-8, or in UTF-16 with a byte-order mark.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read gives text whose lines end in "\n". It refuses a file above a limit before it reads any of it.
// Its errors do not name the file.
func Read(path string, mostBytes int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", errors.Unwrap(err)
	}
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", mostBytes>>20)
	if info.IsDir() {
		return "", errors.New("it is a folder")
	} else if info.Size() > mostBytes {
		return "", tooLarge
	}
	var text strings.Builder
	text.Grow(int(info.Size()))
	// A pipe has no size.
	limited := &io.LimitedReader{R: file, N: mostBytes + 1}
	if _, err = io.Copy(&text, transform.NewReader(limited, unicode.BOMOverride(transform.Nop))); limited.N == 0 {
		return "", tooLarge
	}
	return lineEnds.Replace(text.String()), err
}
