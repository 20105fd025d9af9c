package config

import (
	"cmp"
	"fmt"

	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/ports"
)

// joinPlugins adds to a config's plugins the files of its observers, which keep only their names, and
// then those of the flags.
func joinPlugins(configured, flags []ports.PluginSource, observers ...*experiment.ObserverConfig) ([]ports.PluginSource, error) {
	var files []ports.PluginSource
	for _, observer := range observers {
		if observer.Path == "" {
			if observer.Name != "" && pluginhost.IsPath(observer.Name) {
				return nil, fmt.Errorf("observer.name is %q: a file goes under observer.path", observer.Name)
			}
			continue
		}
		source, err := pluginhost.ObserverAt(observer.Path)
		if err != nil {
			return nil, err
		}
		source.Name = cmp.Or(observer.Name, source.Name)
		if len(files) > 0 && files[0].Name == source.Name && files[0].Path != source.Path {
			return nil, fmt.Errorf("two observers would be called %s: give one an observer.name", source.Name)
		}
		files, observer.Name, observer.Path = append(files, source), source.Name, ""
	}
	joined, err := pluginhost.JoinSources(configured, append(files, flags...))
	if err != nil {
		return nil, err
	}
	// This checks the names that the observers were given.
	return pluginhost.JoinSources(joined, nil)
}
