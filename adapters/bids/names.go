package bids

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// entities are the key-value pairs of a file's name, such as task-faces.
type entities map[string]string

func entitiesOf(file string) entities {
	found := entities{}
	for part := range strings.SplitSeq(filepath.Base(file), "_") {
		if key, value, ok := strings.Cut(part, "-"); ok {
			found[key] = value
		}
	}
	// Some versions of fMRIPrep write run-01 as run-1.
	if run, ok := found["run"]; ok {
		found["run"] = cmp.Or(strings.TrimLeft(run, "0"), "0")
	}
	delete(found, "desc")
	return found
}

// appliesTo is BIDS's principle of inheritance: a file serves every run that has all its entities.
func (e entities) appliesTo(run entities) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Keys(e)), func(key string) bool { return e[key] != run[key] })
}

// space tells apart the images that fMRIPrep makes of one run.
func (e entities) space() string {
	space := cmp.Or(e["space"], "native")
	for _, key := range []string{"cohort", "res", "echo", "part", "variant"} {
		if e[key] != "" {
			space += "_" + key + "-" + e[key]
		}
	}
	return space
}

// list gives the paths in a folder whose names pass a test. A folder that is not there has none.
func list(folder string, passes func(name string) bool) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && passes(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

func endsIn(suffixes ...string) func(name string) bool {
	return func(name string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
}

// functional lists a subject's files of functional scans, with or without sessions.
func functional(subject string, suffixes ...string) (paths []string) {
	for _, folder := range append(list(subject, func(name string) bool { return strings.HasPrefix(name, "ses-") }), subject) {
		paths = append(paths, list(filepath.Join(folder, "func"), endsIn(suffixes...))...)
	}
	return paths
}

// inherited lists the files under a root that apply to a run, from the most specific.
func inherited(root string, run entities, suffixes ...string) (paths []string) {
	folders := []string{root, "sub-" + run["sub"], "func"}
	if run["ses"] != "" {
		folders = slices.Insert(folders, 2, "ses-"+run["ses"])
	}
	for ; len(folders) > 0; folders = folders[:len(folders)-1] {
		level := slices.DeleteFunc(list(filepath.Join(folders...), endsIn(suffixes...)), func(path string) bool { return !entitiesOf(path).appliesTo(run) })
		slices.SortStableFunc(level, func(a, b string) int { return len(entitiesOf(b)) - len(entitiesOf(a)) })
		paths = append(paths, level...)
	}
	return paths
}
