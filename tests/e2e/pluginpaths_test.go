//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/digest"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/sdk/conformance"
	"github.com/percept-vision/percept/tests/rig"
)

// The tests' own executable plays a third party's backbone.
func init() {
	wire.ServePluginIfAsked(sdk.Backbone(sdk.Info{Name: "linear", Version: "7"}, struct{}{}, func(net *sdk.Net, _ struct{}) *sdk.Node {
		x := net.Image(sdk.Preparation{Size: 28, Channels: 1, Mean: []float64{0}, Deviation: []float64{1}})
		return net.Linear("head", x.Reshape(net.Batch, -1), net.Classes)
	}))
}

// writePlugin writes a program that leaves the file "started" and serves the backbone. It returns its checksum.
func (d desk) writePlugin(name string) string {
	d.write(name, fmt.Appendf(nil, "#!/bin/sh\necho yes > '%s'\nexec '%s' \"$@\"\n", d.path("started"), rig.Must(os.Executable())(d.T)))
	if err := os.Chmod(d.path(name), 0o700); err != nil {
		d.Fatal(err)
	}
	return rig.Must(digest.File(d.path(name)))(d.T)
}

func TestOnlyAConfigOrAFlagStartsAPluginAtAPath(t *testing.T) {
	d := newDesk(t)
	const file = "percept-backbone-linear"
	pin := d.writePlugin("lab/" + file)
	const rest = "\nbackbone: {name: linear}\ndata: {name: mnist-sample, train_limit: 20, test_limit: 10}\ntraining: {epochs: 1}\nevaluation: {per_condition: 1}\n"
	d.write("lab/pinned.yaml", fmt.Appendf(nil, "plugins: [{path: %s, sha256: %s}]%s", file, strings.ToUpper(pin), rest))
	d.write("lab/changed.yaml", fmt.Appendf(nil, "plugins: [{path: %s, sha256: %s}]%s", file, strings.Repeat("a", 64), rest))
	d.write("elsewhere/lost.yaml", []byte("plugins: "+file+rest))
	d.write("unnamed.yaml", []byte(rest))
	d.writePlugin(file)
	d.environment = []string{"PATH=" + d.folder + string(filepath.ListSeparator) + os.Getenv("PATH")}

	refused := func(arguments string, words ...string) {
		t.Helper()
		if d.finish(d.start(arguments), 2, words...); d.has("started") {
			t.Fatal(arguments, "started the plugin")
		}
	}
	refused("check lab/changed.yaml", "plugin backbone/linear", pin, "pinned to aaaa")
	refused("check elsewhere/lost.yaml", "plugin backbone/linear", filepath.Join("elsewhere", file))
	refused("check unnamed.yaml", `unknown backbone "linear"`)
	refused("plugins list --plugin backbone/icpnet="+file, "is built in")

	d.run("run lab/pinned.yaml --out first")
	if err := os.Remove(d.path("started")); err != nil || !strings.Contains(d.read("first/config.yaml"), d.path("lab/"+file)) {
		t.Fatal("the plugin was not started, or its path not kept:", err)
	}
	// The run's config, beside the weights, names the program.
	refused("evaluate --data mnist-sample --weights first/weights.safetensors", `unknown backbone "linear"`)
	refused("check unnamed.yaml --set weights=first/weights.safetensors --set backbone.name=", `unknown backbone "linear"`)
	if d.run("report first --out again"); d.has("started") {
		t.Fatal("report started the plugin")
	}
	d.run("layers linear --plugin " + file + "@sha256:" + pin)
	d.run("check unnamed.yaml --plugin backbone/linear=" + file)
}

func TestAProgramIsTestedAndDescribedByItsPath(t *testing.T) {
	d := newDesk(t)
	d.writePlugin("percept-backbone-linear")
	reports := ask[[]conformance.Report](d, "plugins test percept-backbone-linear")
	if len(reports) != 1 || !reports[0].Passed || reports[0].Version != "7" || len(reports[0].Checks) != 7 {
		t.Errorf("got %+v", reports)
	}
	if manifest := ask[ports.Manifest](d, "plugins describe ./percept-backbone-linear"); manifest.Version != "7" {
		t.Errorf("got %+v", manifest)
	}
	d.write("percept-loss-silent", []byte("#!/bin/sh\nexec sleep 600"))
	d.finish(d.start("plugins test ./percept-loss-silent"), 2, "permission denied")
	_ = os.Chmod(d.path("percept-loss-silent"), 0o700)
	words := d.finish(d.start("plugins test ./percept-loss-silent --plugin-timeout 100ms"), 1, "plugin loss/silent does not conform")
	if !strings.Contains(words, "handshake     FAILED") || !strings.Contains(words, "no answer in 100ms") {
		t.Error(words)
	}
	d.finish(d.start("plugins list --plugin-timeout 5"), 2, "with its unit")
}
