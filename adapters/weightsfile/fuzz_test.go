package weightsfile

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk/tensorfile"
	"github.com/percept-vision/percept/tests/fuzzing"
)

// FuzzMetadata covers what weights say of themselves: a backbone's, a generator's and timm's.
func FuzzMetadata(f *testing.F) {
	f.Add("1", `{"width":8,"a":"b"}`, `{"size":32,"channels":1,"mean":[0.5],"deviation":[0.25]}`, `["a","b"]`,
		`{"generator":"gan","options":{"size":28},"layer":{"name":"conv6","shape":[2,3]}}`,
		`{"architecture":"resnet18","global_pool":"avg","label_names":["a"],"pretrained_cfg":{"input_size":[3,224,224],"mean":[1,2,3],"std":[1,2,3]}}`)
	f.Fuzz(func(t *testing.T, version, options, input, classes, generator, timm string) {
		fuzzing.Frugal(t, 64)
		folder := t.TempDir()
		if trained, err := decodeGenerator(map[string]string{keyGeneratorVersion: version, keyGenerator: generator}); err == nil && trained.Layer.Units() < 1 {
			t.Fatalf("a generator of the layer %v", trained.Layer)
		}
		if stated, err := readTimmConfig(fuzzing.Save(t, folder, "config.json", timm), ""); err == nil && stated.Backbone == "" {
			t.Fatal("timm's config gives no backbone")
		}
		weights, err := decodeMetadata(map[string]string{keyVersion: version, keyBackbone: "icpnet", keyOptions: options, keyInput: input, keyClasses: classes})
		if err != nil {
			return
		}
		if weights.Options == nil {
			weights.Options = ports.Options{}
		}
		path := filepath.Join(folder, "again")
		if err := Write(path, weights); err != nil {
			t.Fatal(err)
		}
		file, err := tensorfile.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		if again, err := decodeMetadata(file.Metadata); err != nil || !reflect.DeepEqual(again, weights) {
			t.Fatalf("%v reads back as %v: %v", weights, again, err)
		}
	})
}
