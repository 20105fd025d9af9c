package machine_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/machine"
	"github.com/percept-vision/percept/ports"
)

func TestWhatCannotFitIsRefusedAndNothingIsLeft(t *testing.T) {
	const exabyte = 1e18
	folder := t.TempDir()
	r := machine.Room{Folder: filepath.Join(folder, "not", "yet")}
	if err := r.Afford(ports.Needs{MemoryBytes: 1, Results: 1, Resuming: 1, Temporary: 1}); err != nil {
		t.Error(err)
	}
	for needs, words := range map[ports.Needs]string{
		{MemoryBytes: exabyte}: "of memory", {Results: exabyte}: "of disk", {Temporary: exabyte}: "free",
	} {
		err := r.Afford(needs)
		if _, isShortage := errors.AsType[ports.Shortage](err); !isShortage || !ports.IsBadInput(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("%+v gave %v", needs, err)
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Error(left)
	}
}

func TestWorkThatMayFitIsOnlyWarnedOf(t *testing.T) {
	var said string
	r := machine.Room{Folder: t.TempDir(), Warn: func(sentence string) { said = sentence }}
	if err := r.Afford(ports.Needs{Results: 1, Resuming: 1e18}); err != nil || !strings.Contains(said, "may need up to") {
		t.Error(err, said)
	}
}
