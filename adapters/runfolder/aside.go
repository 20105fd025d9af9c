package runfolder

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Beside asks for the folder in which a command keeps its work on a file, until that is written.
func Beside(file string) Request {
	file = filepath.Clean(file)
	return Request{Path: file + ".resume", Curves: file + ".tensorboard"}
}

// Within is Beside for a command that fills a folder, above which nothing may be writable.
func Within(folder string) Request { return Request{Path: filepath.Join(folder, ".percept-resume")} }

// NewParents gives a function that removes the folders above a path that are still to be made, if they are empty by then.
func NewParents(path string) (remove func()) {
	var missing []string
	for above := filepath.Dir(path); !exists(above, "") && !slices.Contains(missing, above); above = filepath.Dir(above) {
		missing = append(missing, above)
	}
	return func() {
		for _, folder := range missing {
			_ = os.Remove(folder)
		}
	}
}

// Aside does work in a folder of Beside or Within, and empties it when that is done.
func (f *Folder) Aside(work func() error) error {
	// A try that was killed before it saved anything holds no later one to its settings.
	if !f.HasSaved() {
		f.Discard()
	}
	if file, isBeside := strings.CutSuffix(f.Path(), ".resume"); isBeside {
		clearPending(filepath.Dir(file), func(name string) bool { return name == filepath.Base(file) })
	}
	err := work()
	if err == nil || !f.HasSaved() {
		f.Discard()
	} else if isMistake(err) && !f.began {
		return fmt.Errorf("%w\nTo begin afresh, give another --out, or remove %q, which holds a stopped command's work", err, f.Path())
	}
	return err
}
