//go:build !unix

package pluginhost

import "os/exec"

// group holds the plugin's own process alone on this system.
type group struct{ id int }

func (*group) start(plugin *exec.Cmd, _ string) error { return plugin.Start() }

func (*group) end() {}
