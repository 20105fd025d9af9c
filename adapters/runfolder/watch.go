package runfolder

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/digest"
	"github.com/percept-vision/percept/ports"
)

// Watched is plugins that note the checksum of each file or folder that an option of theirs names.
type Watched struct {
	ports.Plugins
	sums map[string]string
	read map[string]bool
}

// Watch begins with no option noted.
func Watch(plugins ports.Plugins) Watched {
	return Watched{plugins, map[string]string{}, map[string]bool{}}
}

// Resolve implements ports.Plugins.
func (w Watched) Resolve(ctx context.Context, kind ports.Kind, name string, given ports.Options) (ports.Options, error) {
	options, err := w.Plugins.Resolve(ctx, kind, name, given)
	if err != nil {
		return nil, err
	}
	manifest, err := w.Describe(ctx, kind, name)
	for _, option := range manifest.Options {
		path, _ := options[option.Name].(string)
		if _, absent := os.Stat(path); option.Type != ports.OptionPath || absent != nil || w.read[path] {
			continue
		}
		key := fmt.Sprintf("%s %s of %s %s", option.Name, filepath.Base(path), kind, name)
		sum, err := digest.Tree(ctx, path)
		if err != nil {
			return nil, ports.BadInput("option %s: %w", option.Name, err)
		}
		// Two files may have one name, and the first may be pinned already.
		for number, stem := 2, key; w.sums[key] != ""; number++ {
			key = fmt.Sprintf("%s (%d)", stem, number)
		}
		w.sums[key], w.read[path] = sum, true
	}
	return options, err
}

// Pin also pins the plugins that have started and their files, since it comes before any part that
// they made is used.
func (f StudyFolder) Pin(checksums map[string]string) error {
	if err := f.PinPlugins(f.plugins.Used()); err != nil {
		return err
	}
	all := maps.Clone(f.plugins.sums)
	maps.Copy(all, checksums)
	return f.Folder.Pin(all)
}
