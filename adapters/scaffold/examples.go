package scaffold

import (
	"path"
	"strings"

	"github.com/percept-vision/percept"
	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/adapters/scans"
	"github.com/percept-vision/percept/ports"
)

const schemaFile = "percept.schema.json"

// Schema is the JSON Schema of every kind of YAML file that the program reads.
func Schema(builtins []ports.Plugin) ([]byte, error) {
	var manifests []ports.Manifest
	for _, builtin := range builtins {
		manifests = append(manifests, builtin.Manifest())
	}
	return config.JSONSchema(manifests, map[string]any{scans.Kind: scans.Defaults()})
}

// withSchema points a config, which lies so many folders below the schema, to it.
func withSchema(text []byte, depth int) []byte {
	return append([]byte("# yaml-language-server: $schema="+strings.Repeat("../", depth)+schemaFile+"\n"), text...)
}

// Examples says what WriteExamples did. The names are relative to the folder.
type Examples struct {
	Folder  string   `json:"folder"`
	Written []string `json:"written"`
	// Kept are the files that were there already, and differ from this program's.
	Kept []string `json:"kept"`
}

// WriteExamples adds the example configs and their schema to the subfolder configs. It replaces nothing.
func WriteExamples(folder string, builtins []ports.Plugin) (examples Examples, err error) {
	all := files{}
	if err := all.add("", percept.Configs, func(name string) bool { return path.Ext(name) != ".yaml" }); err != nil {
		return examples, err
	}
	for name, text := range all {
		all[name] = withSchema(text, strings.Count(name, "/")-1)
	}
	if all["configs/"+schemaFile], err = Schema(builtins); err != nil {
		return examples, err
	}
	target := &newfolder.Folder{Path: folder}
	if examples.Written, examples.Kept, err = all.write(target); err != nil {
		target.Abandon()
	}
	examples.Folder = folder
	return examples, err
}
