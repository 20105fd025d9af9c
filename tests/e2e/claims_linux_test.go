package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/percept-vision/percept/adapters/arrayfile"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/fuzzing"
	"github.com/percept-vision/percept/tests/rig"
)

// packed joins texts and numbers as a file has them.
func packed(order binary.ByteOrder, parts ...any) (data []byte) {
	for _, part := range parts {
		if text, isText := part.(string); isText {
			part = []byte(text)
		}
		data, _ = binary.Append(data, order, part)
	}
	return data
}

func little(parts ...any) []byte { return packed(binary.LittleEndian, parts...) }

func patched(data []byte, at int, patch []byte) []byte {
	data = slices.Clone(data)
	copy(data[at:], patch)
	return data
}

func claimingPictures(png []byte) map[string][]byte {
	const side = 2_000_000
	header := packed(binary.BigEndian, "IHDR", []uint32{side, side}, png[24:29])
	tiff := func(entries ...uint32) []byte {
		return little("II*\x00", uint32(8), uint16(len(entries)/3), entries, uint32(0))
	}
	const long = 4 << 16
	return map[string][]byte{
		"huge.png":  patched(png, 12, packed(binary.BigEndian, header, crc32.ChecksumIEEE(header))),
		"huge.jpg":  []byte("\xff\xd8\xff\xc0\x00\x0b\x08\xff\xff\xff\xff\x01\x01\x11\x00\xff\xda\x00\x08"),
		"huge.gif":  []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"),
		"huge.bmp":  little("BM", []uint32{0, 0, 54, 40, side, side, 24<<16 | 1, 0, 0, 0, 0, 0, 0}),
		"huge.webp": little("RIFF", uint32(22), "WEBPVP8X", []uint32{10, 0}, "\xff\x7f\x00\xff\x7f\x00"),
		"huge.tif":  tiff(long|256, 1, side, long|257, 1, side, long|258, 1, 8, long|262, 1, 1),
		"tiles.tif": tiff(long|256, 1, 8, long|257, 1, 8, long|258, 1, 8, long|259, 1, 5, long|262, 1, 1, long|322, 1, side, long|323, 1, side, long|324, 1, 8, long|325, 1, 1<<31),
		// A small canvas, around a frame of the greatest size.
		"frame.webp": little("RIFF", uint32(48), "WEBPVP8X", []uint32{10, 0}, "\x07\x00\x00\x07\x00\x00VP8L", uint32(18), "\x2f\xff\xff\xff\x0f\x88\x88\x08", make([]byte, 10)),
	}
}

func claimingArchive(name string, content []byte) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	entry, _ := archive.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: uint64(len(content)), UncompressedSize64: 1 << 42})
	_, _ = entry.Write(content)
	_ = archive.Close()
	return file.Bytes()
}

// claims gives files that claim far more than they hold, by the command that reads each. In it, @ is the file and ^ its folder.
// A file with no content is a terabyte of zeros.
func (d desk) claims() map[string]map[string][]byte {
	fixture := func(path string) []byte { return rig.Must(os.ReadFile("../../" + path))(d.T) }
	var mat bytes.Buffer
	_ = arrayfile.WriteMAT(&mat, "x", ports.Array{Shape: []int{2, 2}, Values: make([]float32, 4)})
	npy, hugeMAT := arrayfile.NPYHeader([]int{1 << 20, 1 << 20}), patched(mat.Bytes(), 160, little([]uint32{1 << 20, 1 << 20}))
	safetensors := func(header string) []byte { return little(uint64(len(header)), header) }
	pickle := func(operations string) []byte {
		return fuzzing.Zip(map[string][]byte{"a/data.pkl": []byte("\x80\x04" + operations)}, true)
	}
	decoder := func(header string) []byte {
		return little(d.read("x.decoder")[:20], uint64(len(header)), crc32.ChecksumIEEE([]byte(header)), header)
	}
	nifti := patched(fixture("adapters/scans/testdata/atlas.nii"), 42, little([]uint16{30_000, 30_000, 30_000}))
	laughs := "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]\n"
	for i := range 12 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	d.write("run.yaml", []byte("runs: [{bold: volumes.nii, events: scans/sub-01/ses-a/func/sub-01_ses-a_task-view_run-01_events.tsv}]\n"+
		"mask: scans/v1.nii.gz\nregress: []\nrepetition_time: 2\n"))
	d.write("t10k-labels-idx1-ubyte", packed(binary.BigEndian, []uint32{0x801, 1}, "\x00"))
	return map[string]map[string][]byte{
		"predict @" + shipped:         claimingPictures([]byte(d.read("a.png"))),
		"evaluate --data ^" + shipped: {"t10k-images-idx3-ubyte": packed(binary.BigEndian, []uint32{0x803, 1 << 22, 1 << 10, 1 << 10})},
		"decode fit --features x.npy --out o --brain @": {
			"huge.npy": npy, "huge.npz": claimingArchive("x.npy", npy), "huge.mat": hugeMAT, "compressed.mat": fuzzing.CompressMAT(hugeMAT),
		},
		"evaluate --data @" + shipped:                        {"terabyte.tar": nil},
		"decode fit --features x.npy --out o --brain @:huge": {"huge.h5": fixture("adapters/arrayfile/testdata/refused.h5")},
		"predict a.png --weights @": {
			"index.safetensors":  little(uint64(1<<42), "{}"),
			"tensor.safetensors": safetensors(`{"w":{"dtype":"F32","shape":[1048576,1048576],"data_offsets":[0,4398046511104]}}`),
			"model.safetensors": safetensors(`{"__metadata__":{"percept.version":"1","percept.backbone":"icpnet","percept.options":"{\"width\":1048576}",` +
				`"percept.classes":"[\"a\",\"b\"]","percept.input":"{\"size\":224,\"channels\":1,\"mean\":[0],\"deviation\":[1]}"}}`),
			"tensor.pth": fixture("sdk/tensorfile/testdata/bad/terabytes.pth"), "text.pth": pickle(string(little("\x8d", uint64(1<<42)))),
			"objects.pth": pickle(strings.Repeat("}\x94", 1<<20)), "entries.pth": pickle("\x8c\x01a\x94" + strings.Repeat("}h\x00Ns", 1<<20)),
			"memo.pth": pickle("N" + strings.Repeat("\x94", 3<<20)),
		},
		"decode predict --brain x.npy --out o.npy --model @": {
			"record.decoder": little(d.read("x.decoder")[:20], uint64(1<<42), uint32(0)), "units.decoder": decoder(`{"voxels":2,"shape":[131072,131072]}`),
			"site.decoder": decoder(`{"voxels":4398046511104,"shape":[1]}`),
		},
		"preprocess scans.yaml --out o.h5 --set mask=@": {
			"huge.nii": nifti, "large.nii.gz": fuzzing.Gzip(patched(nifti, 42, little([]uint16{1000, 1000, 1000}))),
		},
		"preprocess run.yaml --out o.h5": {
			"volumes.nii": patched(patched(fixture("adapters/scans/testdata/atlas.nii"), 40, little(uint16(4))), 48, little(uint16(32_000))),
		},
		"check @": {
			"aliases.yaml": []byte(laughs), "nested.yaml": []byte(strings.Repeat("[", 1<<19)),
			"matrix.yaml": []byte(strings.Replace(tiny, "seed: 5", "matrix: {seed: &n ["+strings.Repeat("1, ", 1000)+"], training: {epochs: *n, batch: *n}, data.test_limit: *n}", 1)),
		},
	}
}

// TestHugeClaimsAreRefusedWithinAGigabyte logs each refusal's time.
func TestHugeClaimsAreRefusedWithinAGigabyte(t *testing.T) {
	d := newDesk(t).withSoundInputs()
	claims := d.claims()
	for _, command := range slices.Sorted(maps.Keys(claims)) {
		for _, name := range slices.Sorted(maps.Keys(claims[command])) {
			if d.write(name, claims[command][name]); claims[command][name] == nil {
				_ = os.Truncate(d.path(name), 1<<40)
			}
			arguments := strings.NewReplacer("@", name, "^", ".").Replace(command)
			capped := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -d 1048576 && exec "$0" `+arguments, program)
			capped.Dir, capped.Env = d.folder, []string{"HOME=" + d.folder}
			start := time.Now()
			said, _ := capped.CombinedOutput()
			state := capped.ProcessState
			if state.ExitCode() != 2 || !bytes.Contains(said, []byte(name)) || bytes.Contains(said, []byte("goroutine ")) {
				t.Errorf("%s: %v: %.500s", arguments, state, said)
			}
			t.Logf("%s: %.2f s, %.2f s of CPU", name, time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds())
		}
	}
}
