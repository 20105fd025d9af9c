package sdk_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
)

type diary struct{ events *[]string }

func (d diary) Close() { *d.events = append(*d.events, "close") }

func (d diary) Label(_ context.Context, _ []picture.Picture, names []string) ([]picture.Picture, error) {
	*d.events = append(*d.events, names[0])
	return nil, nil
}

func TestABatchTeacherOpensOnceForEachJob(t *testing.T) {
	type Shared struct {
		File sdk.Path `option:"file"`
	}
	type options struct{ Shared }
	var events []string
	teacher := sdk.BatchTeacher(sdk.Info{}, options{}, func(_ context.Context, _ sdk.Job, o options) (sdk.Labeller, error) {
		if !filepath.IsAbs(string(o.File)) {
			return diary{}, errors.New("no file")
		}
		events = append(events, "open")
		return diary{&events}, nil
	})
	label := func(job uint64, file string, names ...string) error {
		_, err := teacher.Label(t.Context(), ports.TeacherRequest{Job: job, Options: ports.Options{"file": file}, Names: names})
		return err
	}
	if err := errors.Join(label(1, "x", "a"), label(1, "x", "b"), label(2, "x", "c"), label(2, "y", "d")); err != nil {
		t.Fatal(err)
	}
	if panicked, refused := label(2, "y"), label(2, "", "e"); panicked == nil || refused == nil || label(2, "y", "f") != nil {
		t.Errorf("got %v and %v", panicked, refused)
	}
	if !slices.Equal(events, strings.Fields("open a b close open c close open d close open f")) || teacher.Manifest().Options[0].Type != ports.OptionPath {
		t.Errorf("got %q from %+v", events, teacher.Manifest())
	}
}
