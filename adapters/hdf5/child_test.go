package hdf5

import (
	"bytes"
	"slices"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/fuzzing"
)

func readWords(file *File) ([]string, error) {
	words, err := file.Root().Member("words")
	if err != nil {
		return nil, err
	}
	return words.Strings()
}

// Version 1.10 spins on the first and crashes on the second. Later ones may refuse them by themselves.
func TestFilesThatEndTheLibraryAreRefusedAndHarmNoOther(t *testing.T) {
	if err := Load(); err != nil {
		t.Skip(err)
	}
	const path = "../arrayfile/testdata/plain.h5"
	sound, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer sound.Close()
	want, _ := readWords(sound)
	content := fuzzing.Files(t, path)[0]
	firstString := bytes.Index(content, []byte("GCOL")) + 16
	for name, header := range map[string][]byte{"no number and no size": make([]byte, 16), "a size of a gigabyte": {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x40}} {
		damaged := slices.Clone(content)
		copy(damaged[firstString:], header)
		file, err := Open(fuzzing.Save(t, t.TempDir(), "damaged.h5", damaged))
		if err != nil {
			t.Fatal(err)
		}
		_, err = readWords(file)
		if t.Logf("%s: %v", name, err); !ports.IsBadInput(err) || file.Close() != nil {
			t.Errorf("a string with %s is not refused", name)
		}
		if got, err := readWords(sound); err != nil || len(got) == 0 || !slices.Equal(got, want) {
			t.Errorf("after a string with %s, a sound file gives %q, %v", name, got, err)
		}
	}
}
