package datasets

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func tinyIDX() map[string]string {
	return map[string]string{
		"train-images-idx3-ubyte": idx("abcdef", 3, 1, 2), "train-labels-idx1-ubyte": idx("\x02\x00\x01", 3),
		"t10k-images-idx3-ubyte": idx("gh", 1, 1, 2), "t10k-labels-idx1-ubyte": idx("\x01", 1),
	}
}

func TestIDXFilesAsPeopleHaveThem(t *testing.T) {
	for variant, change := range map[string]func(name, content string) (string, string){
		"plain":       func(n, c string) (string, string) { return n, c },
		"zipped":      func(n, c string) (string, string) { return n + ".gz", zipped(c) },
		"misnamed":    func(n, c string) (string, string) { return n + ".gz", c },
		"dotted":      func(n, c string) (string, string) { return strings.Replace(n, "-idx", ".idx", 1), c },
		"upper case":  func(n, c string) (string, string) { return strings.ToUpper(n), c },
		"test":        func(n, c string) (string, string) { return strings.Replace(n, "t10k", "test", 1), c },
		"torchvision": func(n, c string) (string, string) { return "MNIST/raw/" + n, c },
	} {
		files := map[string]string{".DS_Store": "", "README.txt": ""}
		for name, content := range tinyIDX() {
			name, content = change(name, content)
			files[name] = content
		}
		source, err := openBoth(t.Context(), query{Folder: folderOf(t, files)})
		if err != nil {
			t.Fatal(variant, err)
		}
		first, _ := source.Train.Picture(0)
		if contents(t, source.Train) != "2:ab 0:cd 1:ef" || contents(t, source.Test) != "1:gh" || first.Width != 2 ||
			len(source.Test.Classes()) != 3 || source.Name != "data" || source.MNIST || source.Deviation != 0 {
			t.Errorf("%s: got %+v", variant, source)
		}
	}
}

func TestBadIDXFilesAreNamed(t *testing.T) {
	const name = "train-images-idx3-ubyte"
	good := tinyIDX()[name]
	packed := zipped(good)
	for _, c := range [][2]string{
		{"", "cut off"}, {good[:10], "cut off"}, {good[:19], "1 of its 3 images"}, {packed[:len(packed)-3], "cut off"},
		{packed[:len(packed)-8] + "12345678", "checksum"}, {good + "x", "more than the 3"},
		{idx("abcd", 2, 1, 2), "holds 2 images, but"}, {idx("abc", 3), "not an IDX file"}, {"<html>", "not an IDX file"},
		{idx("", 1<<32-1, 1<<32-1, 1<<32-1), "limit"}, {idx("", 1<<20, 1<<10, 2), "limit"}, {idx("", 0, 1, 2), "limit"},
	} {
		files := tinyIDX()
		files[name] = c[0]
		_, err := openBoth(t.Context(), query{Folder: folderOf(t, files)})
		expectBadInput(t, err, name, c[1])
	}
	files := tinyIDX()
	_, err := openBoth(t.Context(), query{Name: "mnist", Folder: folderOf(t, files)})
	expectBadInput(t, err, "is not MNIST's file")
	files["t10k-labels-idx1-ubyte"] = idx("\x07", 1)
	_, err = openBoth(t.Context(), query{Folder: folderOf(t, files)})
	expectBadInput(t, err, `class "7"`)
	delete(files, name)
	_, err = openBoth(t.Context(), query{Folder: folderOf(t, files)})
	expectBadInput(t, err, "lacks "+name)
	_, err = openBoth(t.Context(), query{Folder: folderOf(t, map[string]string{"MNIST/raw/" + name: "", "FashionMNIST/raw/" + name: ""})})
	expectBadInput(t, err, "two data sets")
}

func TestBadRequests(t *testing.T) {
	for cause, request := range map[string]query{
		"no data": {}, `did you mean "mnist"`: {Name: "minst"}, "built in": {Name: sampleName, Folder: "a"}, "no such file": {Folder: "absent"},
	} {
		_, err := openBoth(t.Context(), request)
		expectBadInput(t, err, cause)
	}
}

func TestSample(t *testing.T) {
	source, err := openBoth(t.Context(), query{Name: "mnist-sample"})
	if err != nil || source.Train.Len() != 10_000 || source.Test.Len() != 1_000 || !source.MNIST || len(source.Test.Classes()) != 10 {
		t.Fatalf("got %+v, %v", source, err)
	}
	for i := range 5 {
		if source.Train.Label(i) != []int{5, 0, 4, 1, 9}[i] || source.Test.Label(i) != []int{7, 2, 1, 0, 4}[i] {
			t.Errorf("label %d is not MNIST's", i)
		}
	}
}

func TestRealMNISTIsRecognisedAndBeginsWithTheSample(t *testing.T) {
	folder := os.Getenv("PERCEPT_MNIST")
	if folder == "" {
		t.Skip("set PERCEPT_MNIST to a folder with MNIST's four files")
	}
	whole, err := openBoth(t.Context(), query{Folder: folder})
	if err != nil || whole.Name != "MNIST" || !whole.MNIST || whole.Mean != 0.1307 || whole.Train.Len() != 60_000 {
		t.Fatalf("got %+v, %v", whole, err)
	}
	part, _ := openBoth(t.Context(), query{Name: "mnist-sample"})
	if !strings.HasPrefix(contents(t, whole.Train), contents(t, part.Train)) || !strings.HasPrefix(contents(t, whole.Test), contents(t, part.Test)) {
		t.Error("the sample is not the start of MNIST")
	}
	reversed := slices.Clone(whole.Test.Classes())
	slices.Reverse(reversed)
	if source, err := openTest(t.Context(), query{Name: "mnist", Folder: folder}, reversed); err != nil || source.Test.Label(0) != 9-7 {
		t.Errorf("labels were not matched by name: %v", err)
	}
	_, err = openBoth(t.Context(), query{Name: "fashion-mnist", Folder: folder})
	expectBadInput(t, err, "is not Fashion-MNIST's file")
}
