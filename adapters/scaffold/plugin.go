package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/percept-vision/percept"
	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
)

// templates has a folder for each kind, and beside them the parts that kinds share.
//
//go:embed templates
var templates embed.FS

const (
	module    = "github.com/percept-vision/percept"
	sdkFolder = "percept-sdk"
)

// Kinds lists those of which there is a scaffold.
func Kinds() (kinds []string) {
	entries, _ := templates.ReadDir("templates")
	for _, entry := range entries {
		if entry.IsDir() {
			kinds = append(kinds, entry.Name())
		}
	}
	return kinds
}

// Plugin is a scaffold.
type Plugin struct {
	Kind   ports.Kind `json:"kind"`
	Name   string     `json:"name"`
	Folder string     `json:"folder"`
	// Source is the file to edit, and Program the one that the host starts. They and Config lie in the folder.
	Source  string `json:"source"`
	Program string `json:"program"`
	Config  string `json:"config"`
	// Commands, in the folder, build the plugin, test it and run its config.
	Commands []string `json:"commands"`
}

var pluginName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,49}$`)

func (p Plugin) check(builtins []ports.Plugin) error {
	isTaken := func(builtin ports.Plugin) bool { m := builtin.Manifest(); return m.Kind == p.Kind && m.Name == p.Name }
	switch {
	case !slices.Contains(Kinds(), string(p.Kind)):
		return suggest.Unknown("kind of plugin", string(p.Kind), Kinds())
	case !pluginName.MatchString(p.Name):
		return ports.BadInput("%.60q cannot be a plugin's name, which has up to 50 of a-z, 0-9, - and _, and starts with a letter or a digit; --out chooses the folder", p.Name)
	case slices.ContainsFunc(builtins, isTaken):
		return ports.BadInput("the %s %s is built in: choose another name, such as my-%[2]s", p.Kind, p.Name)
	}
	return nil
}

// NewPlugin writes a plugin that works, with a config, a test and a copy of the SDK. The folder must
// be new or empty, and is by default named after the plugin.
func NewPlugin(kind ports.Kind, name, folder string, builtins []ports.Plugin) (Plugin, error) {
	p := Plugin{Kind: kind, Name: name, Folder: cmp.Or(folder, name), Config: name + ".yaml"}
	if err := p.check(builtins); err != nil {
		return p, err
	}
	all, addSource := files{}, p.inGo
	if kind == ports.KindObserver {
		addSource = p.inPython
	}
	err := addSource(all)
	if err == nil {
		err = p.fill(all, p.Config, path.Join(string(kind), "config.yaml"))
	}
	if err == nil {
		all[schemaFile], err = Schema(builtins)
	}
	if err != nil {
		return p, err
	}
	all[p.Config] = withSchema(all[p.Config], 0)
	p.Commands = append(p.Commands, "percept plugins test ./"+p.Program, "percept run "+p.Config)
	return p, newfolder.Fill(p.Folder, func(target *newfolder.Folder) error {
		if err := target.Make(sdkFolder); err != nil {
			return err
		}
		_, _, err := all.write(target)
		return err
	})
}

// inGo names the module after the program, so that a bare `go build` gives the name that the host looks for.
func (p *Plugin) inGo(all files) error {
	p.Source, p.Program, p.Commands = "main.go", fmt.Sprintf("percept-%s-%s", p.Kind, p.Name), []string{"go build"}
	if err := all.add(sdkFolder, percept.GoSDK, func(name string) bool { return strings.HasSuffix(name, "_test.go") }); err != nil {
		return err
	}
	// With all of Percept's requirements and sums, Go has no version to choose. It fetches only the modules that are imported.
	_, requirements, _ := bytes.Cut(all[sdkFolder+"/go.mod"], []byte("\n"))
	all["go.mod"] = fmt.Appendf(nil, "module %s\n%s\nrequire %s v0.0.0\n\nreplace %[3]s => ./%s\n", p.Program, requirements, module, sdkFolder)
	all["go.sum"] = all[sdkFolder+"/go.sum"]
	all[".gitignore"] = []byte("/" + p.Program + "\n/runs/\n")
	return cmp.Or(p.fill(all, p.Source, path.Join(string(p.Kind), p.Source)), p.fill(all, "main_test.go", "main_test.go"))
}

// inPython does not call the script after the plugin alone, where it could hide a package such as timm.
func (p *Plugin) inPython(all files) error {
	p.Source = fmt.Sprintf("percept-%s-%s.py", p.Kind, p.Name)
	p.Program, p.Commands = p.Source, []string{"python3 -m pip install ./" + sdkFolder}
	sdk, _ := fs.Sub(percept.PythonSDK, "sdk/python")
	if err := all.add(sdkFolder, sdk, func(string) bool { return false }); err != nil {
		return err
	}
	all[sdkFolder+"/LICENSE"], _ = percept.GoSDK.ReadFile("LICENSE")
	all[".gitignore"] = []byte("/runs/\n__pycache__/\nbuild/\n*.egg-info/\n")
	return cmp.Or(p.fill(all, p.Source, "observer/script.py"), p.fill(all, "test_observer.py", "observer/test.py"))
}

// fill adds a file from the template of that name.
func (p Plugin) fill(all files, file, name string) error {
	folder, _ := fs.Sub(templates, "templates")
	parsed, err := template.ParseFS(folder, name+".tmpl", "simulation.tmpl")
	if err != nil {
		return err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, p)
	all[file] = text.Bytes()
	return err
}
