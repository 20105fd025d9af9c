package train

import (
	"testing"

	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestOutlinesOfDigitsAreCachedExactlyAndCompactly(t *testing.T) {
	const count, size = chunkPictures + 6, 224
	_, plugins := rig.Start(t)
	teacher := rig.Must(plugins.Teacher(t.Context(), "outline"))(t)
	digits := rig.Must(datasets.Open(t.Context(), datasets.Request{Name: "mnist-sample"}))(t).Train
	var pictures []picture.Picture
	for i := range count {
		pictures = append(pictures, rig.Must(digits.Picture(i))(t))
	}
	labels, stack := NewLabels("outline", teacher, nil, size), new(picture.Stack)
	if err := labels.write(t.Context(), stack, pictures); err != nil {
		t.Fatal(err)
	}
	for i, label := range rig.Must(teacher.Label(t.Context(), ports.TeacherRequest{Pictures: pictures, Size: size}))(t) {
		for at, level := range label.Pixels {
			if stack.Pixels[i*size*size+at] != level {
				t.Fatalf("label %d differs at %d", i, at)
			}
		}
	}
	bytes := 0
	for _, packed := range labels.packed {
		bytes += cap(packed)
	}
	megabytes := 60_000 * bytes / count / 1e6
	if t.Logf("60,000 such labels would take %d MB", megabytes); megabytes > 150 {
		t.Fail()
	}
}
