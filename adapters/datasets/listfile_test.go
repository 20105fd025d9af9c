package datasets

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/model"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// letter is a PNG file of one pixel, whose level is a letter.
func letter(level byte) string {
	encoded, _ := imagefile.EncodePNG(picture.Picture{Width: 1, Height: 1, Channels: 1, Pixels: []uint8{level}})
	return string(encoded)
}

func TestAListReadsTheSameHoweverItWasSaved(t *testing.T) {
	const plain = "test/a.png 10\ntest/my b, 2.PNG 2\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for _, text := range []string{
		plain, wide, "\ufeff" + plain, strings.TrimSpace(plain),
		strings.ReplaceAll(plain, "\n", "\r\n"), strings.ReplaceAll(plain, "\n", "\r"), strings.ReplaceAll(plain, "\n", " \n\n"),
		"My test set\n\npath label\n" + plain + "# old/c.png 4\n",
		"path,label\n\"test/a.png\",\"10\"\n,\n\"test/my b, 2.PNG\",2,\n",
		".\\test\\a.png\t1.0e+01\n  test\\my b, 2.PNG ;  02\n",
	} {
		folder := folderOf(t, map[string]string{"Test.LST": text, "test/a.png": letter('a'), "test/my b, 2.PNG": letter('b')})
		data := rig.Must(openTest(t.Context(), query{Folder: folder}, nil))(t).Test
		if got := contents(t, data); got != "10:a 2:b" || data.Label(0) != 10 || data.Name(1) != "test/my b, 2.PNG" {
			t.Errorf("%q gives %s, named %q", text, got, data.Name(1))
		}
	}
}

func TestAFaultyListNamesItsLine(t *testing.T) {
	for text, words := range map[string]string{
		"a.png 1\nb.png\n":        "line 2",
		"a.png\nb.png 1\n":        "line 1",
		"a.png 1\r\nb 2\r\n":      "line 2",
		"a.png 1\nb.png cat":      "numbers or names",
		"a.png -1":                "whole number",
		"a.png 1.5":               "whole number",
		"a.pgn 1\nb.png 1":        "line 1",
		"a.png NaN":               "whole number",
		"a.png 1 2":               "one label",
		"a.png 1e9":               "one label",
		"a.png 4000000000":        "99999",
		"a.png edges/a.png 1":     "a.png edges",
		"0\t1.000000\ta.png\n":    "line 1",
		"a.pgm 1\nb.png 1":        "cannot be read",
		"nothing but a heading\n": "no pictures",
	} {
		source, err := openTest(t.Context(), query{Folder: filepath.Join(folderOf(t, map[string]string{"mine.txt": text}), "mine.txt")}, nil)
		if err == nil {
			_, err = source.Test.Picture(0)
		}
		expectBadInput(t, err, words)
	}
}

// authorsFashion is laid out as the code of ICPNet's authors reads it.
func authorsFashion() map[string]string {
	return map[string]string{
		"train.lst": "train/0.png 1\ntrain/1.png 0\n", "train/0.png": letter('a'), "train/1.png": letter('b'), "train_224_edge_nms/0.png": letter('e'),
		"AGG_8916.lst": "test/5.png 0\ntest/7.png 1\n", "test/5.png": letter('c'), "test/7.png": letter('d'),
		"AG_test_8916.lst":   "ag/any/5.png 0\nag/any/7.png 1\n",
		"ag/ag_i4_hor/5.png": letter('f'), "ag/ag_i4_hor/7.png": letter('g'), "ag/ag_i6_ul/5.png": letter('h'), "ag/ag_i6_ul/7.png": letter('i'),
	}
}

func TestTheAuthorsFoldersLoadAsTheyAre(t *testing.T) {
	folder := folderOf(t, authorsFashion())
	source := rig.Must(openBoth(t.Context(), query{Folder: folder}))(t)
	if train, test := contents(t, source.Train), contents(t, source.Test); train != "1:a 0:b" || test != "0:c 1:d" || source.GratingFolder != folder {
		t.Error(train, test, source.GratingFolder)
	}
	for _, place := range []string{folder, filepath.Join(folder, "AG_test_8916.lst")} {
		stored := rig.Must(Library{}.Gratings(t.Context(), place, []string{"Top", "Bag"}))(t)
		if len(stored.Conditions) != 2 || contents(t, stored.Conditions["ag_i6_ul"]) != "Top:h Bag:i" || stored.Conditions["ag_i4_hor"].Name(1) != "7.png" {
			t.Errorf("%s: %+v", place, stored)
		}
	}
	// A model of class folders has its classes sorted as text.
	if data := rig.Must(openTest(t.Context(), query{Folder: folder}, []string{"0", "10", "1"}))(t).Test; data.Label(1) != 2 {
		t.Error(contents(t, data))
	}
	files := authorsFashion()
	delete(files, "ag/ag_i6_ul/7.png")
	_, err := Library{}.Gratings(t.Context(), folderOf(t, files), nil)
	expectBadInput(t, err, filepath.Join("ag_i6_ul", "7.png"))
}

func TestGratingsMayHaveClassFoldersInPlaceOfAList(t *testing.T) {
	folder := folderOf(t, map[string]string{"ag_i4_hor/cat/1.png": letter('a'), "AG_I8_UR/cat/1.png": letter('b')})
	if source := rig.Must(openTest(t.Context(), query{Folder: folder}, nil))(t); source.Test != nil || source.GratingFolder != folder {
		t.Errorf("%+v", source)
	}
	stored := rig.Must(Library{}.Gratings(t.Context(), filepath.Join(folder, "AG_I8_UR"), model.Numbered(1000)))(t)
	if data := stored.Conditions["ag_i8_ur"]; len(stored.Conditions) != 1 || contents(t, data) != "cat:b" || len(data.Classes()) != 16 {
		t.Errorf("%+v", stored)
	}
	_, err := Library{}.Gratings(t.Context(), folderOf(t, map[string]string{"ag_i4_hor/1.png": letter('a')}), nil)
	expectBadInput(t, err, "no labels")
}

func TestNumbersAreNotTakenForFashionsClassesInAnotherOrder(t *testing.T) {
	open := func(label string, classes []string) (ports.StoredGratings, error) {
		return Library{}.Gratings(t.Context(), folderOf(t, map[string]string{"AG_test_8916.lst": "ag_i4_hor/0.png\t" + label, "ag_i4_hor/0.png": letter('a')}), classes)
	}
	classes := namedClasses("fashion-mnist")
	sorted := slices.Sorted(slices.Values(classes))
	_, err := open("9", sorted)
	expectBadInput(t, err, "in place of its number")
	for label, classes := range map[string][]string{"9": classes, "Ankle boot": sorted} {
		if got := contents(t, rig.Must(open(label, classes))(t).Conditions["ag_i4_hor"]); got != "Ankle boot:a" {
			t.Errorf("%s gives %s", label, got)
		}
	}
}

func TestMasksAreMatchedByName(t *testing.T) {
	pictures := rig.Must(openTest(t.Context(), query{Folder: folderOf(t, map[string]string{
		"cat/1.png": letter('a'), "cat/2.png": letter('b'), "dog/1.png": letter('c'), "dog/Rex.png": letter('d'),
	})}, nil))(t).Test
	masks, indices, err := Library{}.Masks(t.Context(), folderOf(t, map[string]string{"dog/001.tif": letter('x'), "rex.png": letter('y'), "other.png": letter('z')}), pictures)
	if err != nil || !slices.Equal(indices, []int{2, 3}) || contents(t, masks) != "dog:x dog:y" {
		t.Error(indices, err)
	}
	for words, files := range map[string]map[string]string{
		`either "cat/1.png" or "dog/1.png"`: {"1.png": ""}, "keep one": {"rex.png": "", "rex.jpg": ""}, `would be "cat/1.png"`: {"mask_1.png": ""},
	} {
		_, _, err := Library{}.Masks(t.Context(), folderOf(t, files), pictures)
		expectBadInput(t, err, words)
	}
}

func TestMasksCountedFromOneAreRefused(t *testing.T) {
	for _, names := range [][]string{{"0", "1", "2"}, {"test/00.png", "test/01.png", "test/02.png"}} {
		pictures := &set{labels: make([]int32, len(names)), name: func(index int) string { return names[index] }}
		files := map[string]string{"1.png": "", "2.png": "", "3.png": ""}
		_, _, err := Library{}.Masks(t.Context(), folderOf(t, files), pictures)
		expectBadInput(t, err, "counted from 1")
		files["000.png"] = ""
		if _, indices, err := (Library{}).Masks(t.Context(), folderOf(t, files), pictures); err != nil || len(indices) != len(names) {
			t.Error(indices, err)
		}
	}
}

func TestExportedPicturesNeverShareAFile(t *testing.T) {
	names := []string{"a/b c.png", "a/b c.jpg", "A_B_c.png", "../x.png", strings.Repeat("é", 200) + "z.png"}
	got := flatNames(&set{labels: make([]int32, len(names)), name: func(index int) string { return names[index] }})
	if want := []string{"a_b_c.png", "a_b_c~2.png", "A_B_c~3.png", "_x.png", strings.Repeat("é", 99) + "z.png"}; !slices.Equal(got, want) {
		t.Error(got)
	}
}

func TestAnExportsLabelsHaveItsOwnNames(t *testing.T) {
	open := func(about string) (ports.StoredGratings, error) {
		files := map[string]string{"test-1-ag.lst": "ag_i4_hor/0.png 1", "ag_i4_hor/0.png": letter('a'), "stimuli.json": about}
		return Library{}.Gratings(t.Context(), folderOf(t, files), []string{"Top", "Bag"})
	}
	for about, want := range map[string]string{`{"version": 1, "classes": ["Bag", "Top"]}`: "Top:a", `{"version": 1, "classes": ["0", "1"]}`: "Bag:a"} {
		if got := contents(t, rig.Must(open(about))(t).Conditions["ag_i4_hor"]); got != want {
			t.Errorf("%s gives %s", about, got)
		}
	}
	for about, words := range map[string]string{`{"version": 1, "mnist": true, "classes": ["0", "1"]}`: "not among", `{"version": 2}`: "version 2", `{"version": 1}`: "do not number"} {
		_, err := open(about)
		expectBadInput(t, err, words)
	}
}
