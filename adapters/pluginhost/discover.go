package pluginhost

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

// FolderVariable names the environment variable that replaces the user's plugin folder.
const FolderVariable = "PERCEPT_PLUGIN_DIR"

// fileName gives a plugin's kind and name, so that finding plugins runs none of them.
var fileName = regexp.MustCompile(`^percept-([a-z]+)-(` + namePattern + `)(\.exe|\.py)?$`)

type identity struct {
	kind ports.Kind
	name string
}

func (id identity) String() string { return string(id.kind) + "/" + id.name }

// discover returns the executables that claim each identity.
func discover(builtins []ports.Plugin) (map[identity][]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	paths := map[identity][]string{}
	for _, builtin := range builtins {
		manifest := builtin.Manifest()
		paths[identity{manifest.Kind, manifest.Name}] = []string{self}
	}
	folder, files, err := readFolder()
	for _, file := range files {
		if parts := fileName.FindStringSubmatch(file.Name()); parts != nil && !file.IsDir() && slices.Contains(wire.Kinds(), parts[1]) {
			id := identity{ports.Kind(parts[1]), parts[2]}
			paths[id] = append(paths[id], filepath.Join(folder, file.Name()))
		}
	}
	return paths, err
}

// readFolder takes only an absolute path, so the current folder never decides what runs.
func readFolder() (folder string, files []os.DirEntry, err error) {
	if folder = os.Getenv(FolderVariable); folder != "" {
		if !filepath.IsAbs(folder) {
			return "", nil, ports.BadInput("%s must be an absolute path, not %q", FolderVariable, folder)
		}
		if files, err = os.ReadDir(folder); err != nil {
			return "", nil, ports.BadInput("%s: %w", FolderVariable, err)
		}
		return folder, files, nil
	}
	config, _ := os.UserConfigDir()
	if !filepath.IsAbs(config) {
		return "", nil, nil
	}
	folder = filepath.Join(config, "percept", "plugins")
	// A home folder that is missing or another user's, as in many containers, holds no plugins.
	if files, err = os.ReadDir(folder); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return "", nil, nil
	}
	return folder, files, err
}

// Names lists the built-in and installed plugins by kind, and starts none.
func Names(builtins []ports.Plugin) (map[ports.Kind][]string, error) {
	paths, err := discover(builtins)
	names := map[ports.Kind][]string{}
	for id := range paths {
		names[id.kind] = append(names[id.kind], id.name)
	}
	for _, ofKind := range names {
		slices.Sort(ofKind)
	}
	return names, err
}
