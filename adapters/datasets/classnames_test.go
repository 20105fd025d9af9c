package datasets

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/ports"
)

func subfolders(t *testing.T, names ...string) string {
	folder := t.TempDir()
	for _, name := range names {
		_ = os.MkdirAll(filepath.Join(folder, name), 0o777)
	}
	return folder
}

func TestClassNamesAreReadAsUsersSaveThem(t *testing.T) {
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "classes.txt")
		_ = os.WriteFile(path, []byte(text), 0o666)
		return path
	}
	for _, source := range []string{
		"Z, a", file("Z\na"), file("\ufeffZ \r\n\r\na\r\n"), file("Z\ra\r"), file("\xff\xfeZ\x00\n\x00a\x00"),
		subfolders(t, "a", "Z", ".git"), subfolders(t, "train/a", "train/Z", "test/a"),
	} {
		if got, err := ClassNames(source); err != nil || !slices.Equal(got, []string{"Z", "a"}) {
			t.Errorf("%s: %q, %v", source, got, err)
		}
	}
	if got, _ := ClassNames("crane,dog,crane"); !slices.Equal(got, []string{"crane", "dog", "crane (2)"}) {
		t.Error(got)
	}
	for source, cause := range map[string]string{"absent.txt": "no file", "a,,b": "has no name", file("a,b"): "a line"} {
		if _, err := ClassNames(source); !ports.IsBadInput(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestClassesAreOrderedOnlyWhereTheOrderIsPlain(t *testing.T) {
	fashion := published[1].classes
	export := subfolders(t, "ag_i4_hor")
	_ = os.WriteFile(filepath.Join(export, manifestFile), []byte(`{"data": "Fashion-MNIST"}`), 0o666)
	for source, want := range map[string][]string{
		export:                      fashion,
		"fashion-mnist":             fashion,
		"mnist-sample":              model.Numbered(10),
		subfolders(t, "dog", "cat"): {"cat", "dog"},

		subfolders(t, "1", "2", "10"):                         nil,
		subfolders(t, "bag", "coat", "t-shirt", "ankle boot"): nil,
		"absent": nil,
	} {
		if got := OrderedClasses(source); !slices.Equal(got, want) {
			t.Errorf("%s: %q, want %q", source, got, want)
		}
	}
}
