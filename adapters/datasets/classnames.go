package datasets

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/textfile"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/ports"
)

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
		return namedClasses(source), nil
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
		for seen[names[number]] {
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
	text, err := textfile.Read(path, maxListBytes)
	if err != nil {
		return nil, ports.BadInput("cannot read the classes %q: %w", path, err)
	}
	names = strings.Split(text, "\n")
	return slices.DeleteFunc(names, func(name string) bool { return strings.TrimSpace(name) == "" }), nil
}

// OrderedClasses gives the classes of a named set or of a folder, in the order in which PyTorch would
// have numbered them. It gives none where they have only numbers, or where the order is in doubt.
// What is wrong with the data is left to be reported as it is opened.
func OrderedClasses(nameOrFolder string) []string {
	if _, err := os.Stat(nameOrFolder); err != nil {
		return namedClasses(nameOrFolder)
	}
	if found, _ := findIDX(nameOrFolder, published); found != nil {
		file, _ := found.read(test, labels)
		return publishedClasses(func(n named) bool { return n.digest(test, labels) == file.digest })
	}
	if lists, _ := findLists(nameOrFolder); len(lists.splits) > 0 || lists.hasGratings() {
		var exported manifest
		text, _ := textfile.Read(filepath.Join(nameOrFolder, manifestFile), maxListBytes)
		_ = json.Unmarshal([]byte(text), &exported)
		return publishedClasses(func(n named) bool { return n.about.Name == exported.Data })
	}
	names, _ := subfolderNames(nameOrFolder)
	// Fashion-MNIST's classes have one order by its numbers, and another as sorted folders.
	if slices.ContainsFunc(names, isNumber) || publishedClasses(func(n named) bool { return mostlyAmong(names, n.classes) }) != nil {
		return nil
	}
	return names
}

// reordersPublished holds for a published set's names in another order, such as that of sorted folders.
func reordersPublished(names []string) bool {
	classes := publishedClasses(func(n named) bool { return mostlyAmong(names, n.classes) })
	for number, class := range classes {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, class) }); at >= 0 && at != number {
			return true
		}
	}
	return false
}

func mostlyAmong(names, classes []string) bool {
	shared := 0
	for _, class := range classes {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, class) }) {
			shared++
		}
	}
	return 2*shared > len(names)
}

func namedClasses(name string) []string {
	return publishedClasses(func(n named) bool { return n.name == name || name == sampleName && n.about.MNIST })
}

func publishedClasses(isMeant func(named) bool) []string {
	const digits = 10
	at := slices.IndexFunc(published, isMeant)
	switch {
	case at < 0:
		return nil
	case published[at].classes == nil:
		return model.Numbered(digits)
	}
	return slices.Clone(published[at].classes)
}
