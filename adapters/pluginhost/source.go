package pluginhost

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/suggest"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

const namePattern = `[a-z0-9][a-z0-9_-]*`

var (
	validName = regexp.MustCompile(`^` + namePattern + `$`)
	// namedFile is fileName with any extension, since the user chose the file.
	namedFile = regexp.MustCompile(`^percept-([a-z]+)-(` + namePattern + `)(\.\w+)?$`)
	flagForm  = regexp.MustCompile(`(?s)^(?:([a-z]+)/([^/=]+)=)?(.*?)(?:@sha256:(.*))?$`)
	checksum  = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// ParseSource reads a flag of the form [KIND/NAME=]PATH[@sha256:HEX].
func ParseSource(flag string) (source ports.PluginSource, err error) {
	if strings.HasSuffix(flag, "@sha256:") {
		return source, ports.BadInput("the checksum is missing")
	}
	parts := flagForm.FindStringSubmatch(flag)
	source = ports.PluginSource{Kind: ports.Kind(parts[1]), Name: parts[2], SHA256: parts[4]}
	if parts[3] != "" {
		if source.Path, err = filepath.Abs(parts[3]); err != nil {
			return source, err
		}
	}
	return complete(source, "write it as KIND/NAME=PATH")
}

// JoinSources checks a config's sources, gives each its kind and name, and lays those of
// ParseSource over them. A plugin that is moved keeps its pin.
func JoinSources(configured, stronger []ports.PluginSource) (joined []ports.PluginSource, err error) {
	find := func(source ports.PluginSource) int {
		return slices.IndexFunc(joined, func(s ports.PluginSource) bool { return s.Kind == source.Kind && s.Name == source.Name })
	}
	for i, source := range configured {
		if source, err = complete(source, "give its kind and name"); err != nil {
			return nil, ports.BadInput("item %d of plugins: %w", i+1, err)
		}
		if find(source) >= 0 {
			return nil, ports.BadInput("plugins has %s/%s twice", source.Kind, source.Name)
		}
		joined = append(joined, source)
	}
	for _, source := range stronger {
		if at := find(source); at >= 0 {
			joined[at].Path, joined[at].SHA256 = cmp.Or(source.Path, joined[at].Path), cmp.Or(source.SHA256, joined[at].SHA256)
		} else {
			joined = append(joined, source)
		}
	}
	return joined, nil
}

func complete(source ports.PluginSource, remedy string) (ports.PluginSource, error) {
	if parts := namedFile.FindStringSubmatch(filepath.Base(source.Path)); parts != nil {
		source.Kind, source.Name = cmp.Or(source.Kind, ports.Kind(parts[1])), cmp.Or(source.Name, parts[2])
	}
	source.SHA256 = strings.ToLower(source.SHA256)
	switch {
	case source.Path == "" && source.SHA256 == "":
		return source, ports.BadInput("it needs a path, a sha256 or both")
	case source.Kind == "" || source.Name == "":
		return source, ports.BadInput("it names no file percept-KIND-NAME, so %s", remedy)
	case !slices.Contains(wire.Kinds(), string(source.Kind)):
		return source, suggest.Unknown("kind of plugin", string(source.Kind), wire.Kinds())
	case !validName.MatchString(source.Name):
		return source, ports.BadInput("a plugin's name has lower-case letters, digits, - and _, unlike %.80q", source.Name)
	case source.SHA256 != "" && !checksum.MatchString(source.SHA256):
		return source, ports.BadInput("a sha256 has 64 hexadecimal digits, unlike %.80q", source.SHA256)
	}
	return source, nil
}

// Name adds plugins at absolute paths, in the place of any that are installed under their names, and
// pins plugins. It starts nothing.
func (h *Host) Name(sources ...ports.PluginSource) error {
	for _, source := range sources {
		id := identity{source.Kind, source.Name}
		if source.Path != "" {
			if err := checkFile(source.Path); err != nil {
				return ports.BadInput("plugin %s: %w", id, err)
			}
			h.add(id)
		}
		plugin, err := h.find(id)
		if err != nil {
			return fmt.Errorf("a plugin is pinned that is not installed: %w", err)
		}
		if err := plugin.take(source); err != nil {
			return err
		}
	}
	return nil
}

func checkFile(path string) error {
	switch info, err := os.Stat(path); {
	case !filepath.IsAbs(path):
		// It would be looked for in the current folder, or on PATH.
		return fmt.Errorf("%q is not an absolute path", path)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%q is not a program's file", path)
	}
	return nil
}
