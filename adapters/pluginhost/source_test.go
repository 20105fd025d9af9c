package pluginhost

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
)

func TestFlagsMoveAPluginAndLeaveItsPin(t *testing.T) {
	here, _ := os.Getwd()
	pin := strings.Repeat("ab", 32)
	var flags []ports.PluginSource
	for _, flag := range []string{"percept-loss-a", "loss/b=x=y@sha256:" + strings.ToUpper(pin), "teacher/c=@sha256:" + pin} {
		source, err := ParseSource(flag)
		if err != nil {
			t.Fatal(err)
		}
		flags = append(flags, source)
	}
	got, err := JoinSources([]ports.PluginSource{{Path: "/percept-loss-a.sh", SHA256: pin}}, flags)
	want := []ports.PluginSource{
		{Kind: "loss", Name: "a", Path: filepath.Join(here, "percept-loss-a"), SHA256: pin},
		{Kind: "loss", Name: "b", Path: filepath.Join(here, "x=y"), SHA256: pin},
		{Kind: "teacher", Name: "c", SHA256: pin},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for flag, words := range map[string]string{
		"": "needs a path", "./tiny": "KIND/NAME=PATH", "los/a=x": `did you mean "loss"`, "loss/A=x": "lower-case", "loss/a=x@sha256:12": "64 hex", "loss/a=x@sha256:": "missing",
	} {
		_, err := ParseSource(flag)
		wantError(t, err, true, words)
	}
	_, err = JoinSources([]ports.PluginSource{want[0], want[0]}, nil)
	wantError(t, err, true, "loss/a twice")
}
