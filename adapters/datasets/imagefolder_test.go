package datasets

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/picture"
)

// dot is a PNG file of one pixel.
func dot(level byte) string {
	encoded, _ := imagefile.EncodePNG(picture.Picture{Width: 1, Height: 1, Channels: 1, Pixels: []uint8{level}})
	return string(encoded)
}

func TestImageFoldersAreOrderedAsTorchvisionOrdersThem(t *testing.T) {
	source, err := openBoth(t.Context(), query{Folder: folderOf(t, map[string]string{
		"Train/10/1.png": dot('a'), "Train/2/10.PNG": dot('b'), "Train/2/9.png": dot('c'), "Train/2/0/deep.png": dot('d'),
		"Train/Zebra/1.png": dot('e'), "Train/ant/1.png": dot('f'),
		"Train/ant/._1.png": "", "Train/ant/Thumbs.db": "", "Train/.ipynb_checkpoints/1.png": "", "Train/__MACOSX/1.png": "", "Train/notes.txt": "",
		"test/ant/1.png": dot('g'), "test/2/1.png": dot('h'), "test/unused/notes.txt": "",
	})})
	if err != nil {
		t.Fatal(err)
	}
	classes := []string{"10", "2", "Zebra", "ant"}
	if !slices.Equal(source.Train.Classes(), classes) || !slices.Equal(source.Test.Classes(), classes) {
		t.Errorf("the classes are %q and %q", source.Train.Classes(), source.Test.Classes())
	}
	if got := contents(t, source.Train) + " | " + contents(t, source.Test); got != "10:a 2:b 2:c 2:d Zebra:e ant:f | 2:h ant:g" {
		t.Error(got)
	}
}

func TestAFolderOfClassesIsMatchedToAModel(t *testing.T) {
	request := query{Folder: folderOf(t, map[string]string{"T-shirt_top/1.png": dot('a'), "train/1.png": dot('b')})}
	source, err := openTest(t.Context(), request, []string{"train", "car", "T-shirt/top"})
	if err != nil || contents(t, source.Test) != "T-shirt/top:a train:b" {
		t.Errorf("got %+v, %v", source, err)
	}
	_, err = openTest(t.Context(), request, []string{"train"})
	expectBadInput(t, err, `class "T-shirt_top"`, "the model")
}

func TestBadImageFoldersAreNamed(t *testing.T) {
	for extra, cause := range map[string]string{
		"test/dog/1.png": `class "dog"`, "train/dog/notes.txt": "fill it or remove it",
		"train/cat/2.HEIC": "convert it", "testing/cat/1.png": "keep one",
	} {
		_, err := openBoth(t.Context(), query{Folder: folderOf(t, map[string]string{"train/cat/1.png": "", "test/cat/1.png": "", extra: ""})})
		expectBadInput(t, err, cause)
	}
	_, err := openBoth(t.Context(), query{Folder: folderOf(t, map[string]string{"cat/1.png": ""})})
	expectBadInput(t, err, "train and test")
	_, err = openTest(t.Context(), query{Folder: folderOf(t, map[string]string{"1.png": ""})}, nil)
	expectBadInput(t, err, "one subfolder a class")
}

func TestPicturesAreReadLateAndThroughLinks(t *testing.T) {
	folder, classes := folderOf(t, map[string]string{"cat/1.png": "not a picture"}), []string{"cat", "dog"}
	if err := os.Symlink("cat", filepath.Join(folder, "dog")); err != nil {
		t.Skip(err)
	}
	source, err := openTest(t.Context(), query{Folder: folder}, classes)
	if err != nil || source.Test.Len() != 2 {
		t.Fatalf("got %+v, %v", source, err)
	}
	_, err = source.Test.Picture(1)
	expectBadInput(t, err, filepath.Join("dog", "1.png"))
	_ = os.Symlink(".", filepath.Join(folder, "cat", "loop"))
	_, err = openTest(t.Context(), query{Folder: folder}, classes)
	expectBadInput(t, err, "leads back")
}
