package train

import (
	"bytes"
	"strings"
	"testing"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestOutlinesAreCachedExactlyAndCompactly(t *testing.T) {
	const count, size = chunkPictures + 6, 224
	_, plugins := rig.Start(t)
	teacher, data := rig.Must(plugins.Teacher(t.Context(), "outline"))(t), rig.Cycle(count)
	var pictures []picture.Picture
	for i := range count {
		pictures = append(pictures, rig.Must(data.Picture(i))(t))
	}
	labels, stack := NewLabels("outline", teacher, nil, size), new(picture.Stack)
	if err := labels.write(t.Context(), stack, pictures, data.Name); err != nil {
		t.Fatal(err)
	}
	for i, label := range rig.Must(teacher.Label(t.Context(), ports.TeacherRequest{Pictures: pictures, Size: size}))(t) {
		if !bytes.Equal(stack.Pixels[i*size*size:][:size*size], label.Pixels) {
			t.Fatalf("label %d differs", i)
		}
	}
	for _, packed := range labels.packed {
		if cap(packed) > size*size/20 {
			t.Fatalf("a label takes %d bytes", cap(packed))
		}
	}
}

func TestALaterRunAsksOnlyForNewNamesAndPixels(t *testing.T) {
	disk := ports.PackedLabels{}
	asked := func(data rig.Blocks) int {
		teacher := &painter{paint: itself}
		labels := NewLabels("painter", teacher, nil, 32)
		labels.KeepIn(disk)
		if err := labels.Fetch(t.Context(), data, func(int) {}); err != nil {
			t.Fatal(err)
		}
		return teacher.asked
	}
	changed := make(rig.Blocks, 120)
	changed[7] = 1
	// From 100 on, the blocks repeat earlier pixels under new names.
	if first, longer, other := asked(make(rig.Blocks, 90)), asked(make(rig.Blocks, 120)), asked(changed); first != 90 || longer != 30 || other != 1 {
		t.Errorf("asked for %d, %d and %d labels", first, longer, other)
	}
}

func TestLabelsThatAlmostVanishAreFoundBeforeTraining(t *testing.T) {
	compute, plugins := rig.Start(t)
	for name, c := range map[string]struct {
		paint           func(index, at int, level uint8) uint8
		failure, remark string
	}{
		"sound":        {paint: func(_, _ int, level uint8) uint8 { return level }},
		"never 0":      {paint: func(_, _ int, level uint8) uint8 { return max(level, 1) }, failure: "raise the teacher's floor"},
		"three zeros":  {paint: func(_, at int, level uint8) uint8 { return max(level, uint8(min(at/3, 1))) }, failure: "only 0.29% of their pixels are exactly 0"},
		"0 and 1":      {paint: func(_, _ int, level uint8) uint8 { return level / 255 }, failure: "the brightest is 1 of 255"},
		"three edges":  {paint: func(_, at int, _ uint8) uint8 { return 255 * uint8(1-min(at/3, 1)) }, failure: "too few edges"},
		"mostly blank": {paint: func(index, _ int, level uint8) uint8 { return level * uint8(index%3/2) }, failure: "on 15 of 22 pictures"},
		"some blank":   {paint: func(index, _ int, level uint8) uint8 { return level * uint8(min(index%3, 1)) }, remark: "on 8 of 22 pictures"},
	} {
		s := newSessionOn(t, compute, plugins, &painter{paint: func(p picture.Picture) picture.Picture {
			label := picture.New(32, 32, 1)
			for at, level := range p.Pixels {
				label.Pixels[at] = c.paint(int(p.Pixels[1023]), at, level)
			}
			return label
		}})
		// Compiling a training step would only take time.
		s.edgeLosses = []string{"hed"}
		remarks, err := s.CheckLabels(t.Context())
		if c.failure != "" {
			expectBadInput(t, err, c.failure)
		} else if err != nil || (len(remarks) > 0) != (c.remark != "") || !strings.Contains(strings.Join(remarks, ""), c.remark) {
			t.Errorf("%s: got %q, %v", name, remarks, err)
		}
	}
}
