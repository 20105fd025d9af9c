package datasets

import (
	"context"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/adapters/textfile"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// The limits of a list file. ImageNet's training list has 44 MB, and ImageNet-21k has 21,841 classes.
const (
	maxListBytes = 256 << 20
	maxLabel     = 99_999
)

// openList opens the pictures that a list file names, each with its label.
func openList(_ context.Context, file string) (*set, error) {
	s, paths, err := readList(file)
	if err != nil {
		return nil, err
	}
	s.load = func(index int) (picture.Picture, error) { return imagefile.Read(beside(file, paths[index])) }
	return s, nil
}

// beside is where a path in a list file leads.
func beside(file, listed string) string {
	if listed = filepath.FromSlash(listed); filepath.IsAbs(listed) {
		return listed
	}
	return filepath.Join(filepath.Dir(file), listed)
}

// readList gives a set that cannot yet load its pictures, and their paths with forward slashes.
func readList(file string) (*set, []string, error) {
	text, err := textfile.Read(file, maxListBytes)
	var paths, labels []string
	if err == nil {
		paths, labels, err = parseList(text)
	}
	if err != nil {
		return nil, nil, ports.BadInput("the list %q: %w", file, err)
	}
	s := &set{origin: file, labels: make([]int32, len(paths)), positional: isNumber(labels[0]), name: func(index int) string { return paths[index] }}
	if !s.positional {
		s.classes = slices.Compact(slices.Sorted(slices.Values(labels)))
	}
	for i, label := range labels {
		number, _ := slices.BinarySearch(s.classes, label)
		if s.positional {
			number, _ = strconv.Atoi(label)
		}
		s.labels[i] = int32(number)
	}
	if s.positional {
		s.classes = model.Numbered(int(slices.Max(s.labels)) + 1)
	}
	return s, paths, nil
}

var (
	// listEntry ends the path at its extension, so that it may hold any separator.
	listEntry = regexp.MustCompile(`^(.+\.[[:alpha:]][[:alnum:]]{1,3})(?:["']?[\s\p{Z},;|]+["']?(.*))?$`)
	// className is neither a faulty number nor several columns.
	className = regexp.MustCompile(`^\pL[^\p{Cc},;|]*$`)
)

// parseList passes over empty lines, comments, and headings above the first picture.
func parseList(text string) (paths, labels []string, err error) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|"'`, r) })
		listed, label, err := parseEntry(line)
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("line %d, %.80q: %w", number, line, err)
		case listed == "" && (line == "" || line[0] == '#' || paths == nil):
			continue
		case listed == "":
			return nil, nil, fmt.Errorf("line %d, %.80q, is not the path of a %s picture and then its label", number, line, imagefile.Formats)
		case labels != nil && isNumber(label) != isNumber(labels[0]):
			return nil, nil, fmt.Errorf("line %d has the label %q, but the first is %q: use either numbers or names", number, label, labels[0])
		}
		paths, labels = append(paths, listed), append(labels, label)
	}
	if paths == nil {
		return nil, nil, fmt.Errorf("it names no pictures: each line needs the path of a %s picture and then its label", imagefile.Formats)
	}
	return paths, labels, nil
}

// parseEntry gives no path for a line that names no picture.
func parseEntry(line string) (listed, label string, err error) {
	parts := listEntry.FindStringSubmatch(line)
	if parts == nil || strings.HasPrefix(line, "#") {
		return "", "", nil
	}
	listed, label = path.Clean(strings.ReplaceAll(parts[1], `\`, "/")), parts[2]
	// Spreadsheets and NumPy write 7 as 7.0 or 7e+00.
	value, notNumber := strconv.ParseFloat(label, 64)
	isImage, err := imagefile.IsImage(listed)
	switch {
	case err == nil && !isImage && notNumber == nil:
		return "", "", fmt.Errorf("that is not a %s picture", imagefile.Formats)
	case !isImage:
		return "", "", err
	case notNumber == nil && value >= 0 && value <= maxLabel && value == math.Trunc(value):
		return listed, strconv.Itoa(int(value)), nil
	case notNumber != nil && className.MatchString(label):
		return listed, label, nil
	}
	return "", "", fmt.Errorf("the path must be followed by one label: a whole number from 0 to %d, or a name that starts with a letter", maxLabel)
}
