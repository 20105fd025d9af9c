package datasets

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/percept-vision/percept/ports"
)

const maxClassFileBytes = 16 << 20

// ClassNames reads the names of a model's classes from a text file with one a line, from a folder with
// one subfolder a class, from the name of a data set, or from a list with commas. No text gives none.
func ClassNames(source string) (names []string, err error) {
	info, missing := os.Stat(source)
	switch {
	case source == "":
		return nil, nil
	case missing == nil && info.IsDir():
		names, err = subfolderNames(source)
	case missing == nil:
		names, err = lines(source)
	case slices.Contains(Names(), source):
		return PublishedClasses(source), nil
	case strings.Contains(source, ","):
		names = strings.Split(source, ",")
	default:
		return nil, ports.BadInput("the classes %q are no file, folder or data set (%s), and no list with commas", source, strings.Join(Names(), ", "))
	}
	if err != nil {
		return nil, err
	}
	if len(names) < 2 {
		return nil, ports.BadInput("%q names %d classes: it needs a line or a subfolder for each", source, len(names))
	}
	seen := map[string]bool{}
	for number, name := range names {
		if names[number] = strings.TrimSpace(name); names[number] == "" {
			return nil, ports.BadInput("the class %d of %q has no name", number, source)
		}
		// ImageNet has two kinds of crane.
		if seen[names[number]] {
			names[number] += fmt.Sprintf(" (%d)", number)
		}
		seen[names[number]] = true
	}
	return names, nil
}

// subfolderNames are in the order in which torchvision's ImageFolder numbers them for training.
func subfolderNames(folder string) ([]string, error) {
	splits, err := splitFolders(folder)
	if err != nil {
		return nil, err
	}
	names, _, err := list(cmp.Or(splits[train], splits[test], folder))
	return names, err
}

// lines leaves out those that are blank.
func lines(path string) (names []string, err error) {
	if extension := strings.ToLower(filepath.Ext(path)); slices.Contains([]string{".json", ".yaml", ".yml"}, extension) {
		return nil, ports.BadInput("%q is not plain text: give a file with one class a line", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, ports.BadInput("cannot read the classes: %w", err)
	}
	defer file.Close()
	limited := &io.LimitedReader{R: file, N: maxClassFileBytes}
	text, err := io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, ports.BadInput("cannot read the classes: %w", err)
	} else if limited.N == 0 {
		return nil, ports.BadInput("%q is past the limit of %d MiB for a list of classes", path, maxClassFileBytes>>20)
	}
	names = strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	return slices.DeleteFunc(names, func(name string) bool { return strings.TrimSpace(name) == "" }), nil
}

// PublishedClasses gives the classes of a published set in the order of their numbers, given its name
// or a folder with its test labels. For other data it gives none.
func PublishedClasses(nameOrFolder string) []string {
	isMeant := func(n named) bool { return n.name == nameOrFolder || nameOrFolder == sampleName && n.about.MNIST }
	if found, _ := findIDX(nameOrFolder, published); found != nil {
		file, _ := found.read(test, labels) // what is wrong with the data is reported as it is opened
		isMeant = func(n named) bool { return n.digest(test, labels) == file.digest }
	} else if _, err := os.Stat(nameOrFolder); err == nil {
		return nil
	}
	at := slices.IndexFunc(published, isMeant)
	if at < 0 {
		return nil
	}
	names := slices.Clone(published[at].classes)
	for digit := len(names); digit < 10; digit++ {
		names = append(names, strconv.Itoa(digit))
	}
	return names
}
