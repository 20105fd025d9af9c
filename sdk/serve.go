package sdk

import (
	"fmt"
	"os"
	"strings"

	"github.com/percept-vision/percept/ports/wire"
)

// Requested reports whether a host started this process as a plugin. A program that has other uses
// too asks this first, and calls Serve if so.
func Requested() bool { return len(os.Args) == 2 && strings.HasPrefix(os.Args[1], wire.ServeFlag) }

// Serve serves the one of the plugins that the host asks for, and ends the process when the host
// ends. All that the plugin prints goes to the host's log.
func Serve(plugins ...Plugin) {
	var files []string
	for _, candidate := range plugins {
		manifest := candidate.Manifest()
		files = append(files, fmt.Sprintf("percept-%s-%s", manifest.Kind, manifest.Name))
		wire.ServePluginIfAsked(candidate)
	}
	fmt.Fprintln(os.Stderr, "This program is a Percept plugin. Put it in the plugin folder under the name", strings.Join(files, " or "))
	os.Exit(1)
}
