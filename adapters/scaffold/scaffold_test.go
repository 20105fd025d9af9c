package scaffold_test

import (
	"bytes"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept"
	"github.com/percept-vision/percept/adapters/scaffold"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

func TestTheCopyOfTheSDKIsWhole(t *testing.T) {
	// The last three are those that docs/reference/plugins.md offers to teachers.
	list := exec.Command("go", "list", "-deps", "-f", `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .SFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`, "./sdk/...", "./adapters/imagefile", "./adapters/digest", "./plugins/teachers/thinning")
	list.Dir = rig.Must(filepath.Abs("../.."))(t)
	needed := strings.Split(strings.TrimSpace(string(rig.Must(list.Output())(t))), "\n")
	for _, file := range needed {
		name := filepath.ToSlash(rig.Must(filepath.Rel(list.Dir, file))(t))
		if _, err := fs.Stat(percept.GoSDK, name); err != nil {
			t.Errorf("plugins need %s: add its folder to GoSDK in source.go", name)
		}
	}
}

func TestEachKindHasTidySourceAndAValidConfig(t *testing.T) {
	v := newValidator(t, rig.Must(scaffold.Schema(builtin.All()))(t))
	// Unquoted, YAML would take each of these names for something else.
	names := []string{"true", "1e3", "null", "007"}
	for i, kind := range scaffold.Kinds() {
		p := rig.Must(scaffold.NewPlugin(ports.Kind(kind), names[i%len(names)], t.TempDir(), builtin.All()))(t)
		v.checkConfig(t, filepath.Join(p.Folder, p.Config))
		for _, path := range rig.Must(filepath.Glob(filepath.Join(p.Folder, "*.go")))(t) {
			if source := rig.Must(os.ReadFile(path))(t); !bytes.Equal(source, rig.Must(format.Source(source))(t)) {
				t.Errorf("%s of a %s is not as gofmt writes it", filepath.Base(path), kind)
			}
		}
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	_ = os.Mkdir("taken", 0o777)
	_ = os.WriteFile("taken/main.go", []byte("mine"), 0o666)
	_ = os.WriteFile("file", []byte("mine"), 0o666)
	for _, c := range []struct{ kind, name, words string }{
		{"backbon", "tiny", `"backbone"`},
		{"tiny", "backbone", "kind of plugin"},
		{"backbone", "MyNet", "a-z"},
		{"backbone", "../up", "a-z"},
		{"backbone", "", "a-z"},
		{"backbone", strings.Repeat("a", 51), "up to 50"},
		{"backbone", "icpnet", "built in"},
		{"backbone", "taken", "nothing is ever overwritten"},
		{"backbone", "file", "not a directory"},
	} {
		if _, err := scaffold.NewPlugin(ports.Kind(c.kind), c.name, "", builtin.All()); !ports.IsBadInput(err) || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%v: got %v", c, err)
		}
	}
	left := slices.Concat(rig.Must(filepath.Glob("*"))(t), rig.Must(filepath.Glob("*/*"))(t))
	if len(left) != 3 || string(rig.Must(os.ReadFile("taken/main.go"))(t)) != "mine" {
		t.Errorf("left %v", left)
	}
}

func TestExamplesReplaceNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	rig.Must(scaffold.WriteExamples(".", builtin.All()))(t)
	_ = os.WriteFile("configs/quickstart.yaml", []byte("mine"), 0o666)
	_ = os.Remove("configs/paper/table-3.yaml")
	again := rig.Must(scaffold.WriteExamples(".", builtin.All()))(t)
	if !slices.Equal(again.Written, []string{"configs/paper/table-3.yaml"}) || !slices.Equal(again.Kept, []string{"configs/quickstart.yaml"}) {
		t.Errorf("got %+v", again)
	}
	if text := rig.Must(os.ReadFile("configs/quickstart.yaml"))(t); string(text) != "mine" {
		t.Errorf("the user's file became %q", text)
	}
}
