package nifti

import (
	"slices"
	"testing"

	"github.com/percept-vision/percept/tests/fuzzing"
)

func FuzzNIfTI(f *testing.F) {
	for i, file := range fuzzing.Files(f, "testdata/*.nii", "testdata/*.nii.gz", "../scans/testdata/v1.nii.gz") {
		f.Add(file, false)
		f.Add(fuzzing.Gunzip(file), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, file []byte, gzip bool) {
		fuzzing.Frugal(t, 64)
		if gzip {
			file = fuzzing.Gzip(file)
		}
		path := fuzzing.Save(t, t.TempDir(), "trial.nii", file)
		if grid, voxels, err := ReadMask(path, nil); !fuzzing.Refused(t, err, path) && (!slices.IsSorted(voxels) || slices.Max(voxels) >= grid.Voxels()) {
			t.Fatalf("the mask has %v of %d voxels", voxels, grid.Voxels())
		}
		image, err := Open(path)
		if fuzzing.Refused(t, err, path) {
			return
		}
		defer image.Close()
		if image.Voxels() < 1 || image.Voxels() > MaxVoxels || image.Volumes < 1 || !(image.RepetitionTime >= 0) {
			t.Fatalf("%v in %d volumes of %v s", image.Size, image.Volumes, image.RepetitionTime)
		}
		for range image.Volumes {
			values, err := image.Read([]int{0, image.Voxels() - 1})
			if fuzzing.Refused(t, err, path) {
				return
			} else if len(values) != 2 || values[0]*0 != 0 || values[1]*0 != 0 {
				t.Fatalf("two voxels have the values %v", values)
			}
		}
	})
}
