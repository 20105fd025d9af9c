package datasets

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/stimuli"
	"github.com/percept-vision/percept/ports"
)

// lists is what a folder has of the layout of ICPNet's authors.
type lists struct {
	// isFolder is false where a list file was given itself.
	isFolder bool
	splits   map[split]string
	// gratings are the lists of ready-made gratings.
	gratings []string
	// ofConditions means that the folder is named like a condition, or has subfolders that are.
	ofConditions bool
}

func (l lists) hasGratings() bool { return len(l.gratings) > 0 || l.ofConditions }

// splitLists names each split's list, in order of preference. The authors' code tests clean
// Fashion-MNIST on AGG_8916.lst.
var splitLists = map[split][]string{train: {"train.lst"}, test: {"test.lst", "agg_8916.lst"}}

// gratingList matches names such as test-224-ag.lst and AG_test_8916.lst.
var gratingList = regexp.MustCompile(`(?i)^(.*[-_ ])?ag([-_ ].*)?\.lst$`)

// findLists takes a folder, or one list file.
func findLists(place string) (lists, error) {
	found := lists{splits: map[split]string{}}
	if info, err := os.Stat(place); err == nil && info.Mode().IsRegular() {
		if gratingList.MatchString(info.Name()) {
			found.gratings = []string{place}
		} else {
			found.splits[test] = place
		}
		return found, nil
	}
	folders, files, err := list(place)
	found.isFolder, found.ofConditions = true, isCondition(filepath.Base(place)) || slices.ContainsFunc(folders, isCondition)
	for part, names := range splitLists {
		for _, name := range slices.Backward(names) {
			if at := slices.IndexFunc(files, func(file string) bool { return strings.EqualFold(file, name) }); at >= 0 {
				found.splits[part] = filepath.Join(place, files[at])
			}
		}
	}
	for _, file := range files {
		if gratingList.MatchString(file) {
			found.gratings = append(found.gratings, filepath.Join(place, file))
		}
	}
	return found, err
}

func isCondition(name string) bool {
	grating, err := stimuli.ParseName(name)
	return err == nil && strings.EqualFold(grating.Name(), name)
}

// gratingFile is the list of ready-made gratings, or "" if there is none.
func (l lists) gratingFile() (string, error) {
	switch len(l.gratings) {
	case 0:
		return "", nil
	case 1:
		return l.gratings[0], nil
	}
	return "", ports.BadInput("either %q or %q could list the gratings: give the file itself", l.gratings[0], l.gratings[1])
}
