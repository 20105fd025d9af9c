package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// No test can cut the power, so this one reads the order of the system calls.
func TestAStudysFilesAreSyncedBeforeTheirParts(t *testing.T) {
	d := newBarsDesk(t)
	if exec.Command("strace", "--seccomp-bpf", "-f", "-e", "trace=fsync", "true").Run() != nil {
		t.Skip("strace is not installed, or may not trace")
	}
	run := exec.Command("strace", "--seccomp-bpf", "-fy", "-e", "trace=fsync", "-o", d.path("calls"),
		program, "run", d.path("bars.yaml"), "--set", "likeness.folds=2", "--set", "save.features=true", "--set", "keep_pictures=true", "--out", d.path("a"))
	run.Env = []string{"HOME=" + d.folder}
	if said, err := run.CombinedOutput(); err != nil {
		t.Fatal(err, string(said))
	}
	calls := d.read("calls")
	for folder, part := range map[string]string{"stimulus_features": "extract", "decoded_features": "decode", "reconstructions": "draw"} {
		parts, files := regexp.MustCompile("/a/resume/"+part+`-.*\.part`).FindAllStringIndex(calls, -1), d.files("a/"+folder)
		if len(parts) == 0 || len(files) == 0 {
			t.Fatal(folder, "has", len(files), "files, and", len(parts), "parts")
		}
		for name, content := range files {
			if extension := filepath.Ext(name); content != "" && extension != ".safetensors" && extension != ".txt" && !strings.Contains(calls[:parts[len(parts)-1][0]], name+">") {
				t.Error(name, "is not synced")
			}
		}
	}
}
