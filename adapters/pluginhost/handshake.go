package pluginhost

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"

	"github.com/hashicorp/go-plugin"

	"github.com/percept-vision/percept/ports/wire"
)

var handshakeLine = regexp.MustCompile(`^(\d{1,9})\|(\d{1,9})\|([a-z]+)\|([^|]+)\|([a-z]+)`)

var errNoise = errors.New("it printed something else than the handshake on standard output. " +
	"A plugin prints nothing there before it serves: print on standard error")

// checkHandshake reads a plugin's first line before go-plugin does, whose errors speak to programmers.
func checkHandshake(line, sockets string) error {
	parts := handshakeLine.FindStringSubmatch(line)
	if parts == nil {
		return errNoise
	}
	for i, own := range []int{plugin.CoreProtocolVersion, int(wire.Handshake.ProtocolVersion)} {
		theirs, _ := strconv.Atoi(parts[1+i])
		versions := fmt.Sprintf("it speaks version %d of the %s, and this Percept speaks version %d", theirs, []string{"handshake", "plugin protocol"}[i], own)
		if theirs > own {
			return fmt.Errorf("%s: update Percept", versions)
		} else if theirs < own {
			return fmt.Errorf("%s: update the plugin, or build it again with this Percept's SDK", versions)
		}
	}
	network, address, protocol := parts[3], parts[4], parts[5]
	if protocol != string(plugin.ProtocolGRPC) {
		return fmt.Errorf("it offers %.20s, and a plugin serves grpc", protocol)
	}
	if runtime.GOOS != "windows" && (network != "unix" || filepath.Dir(address) != filepath.Clean(sockets)) {
		return fmt.Errorf("it listens at %s %.200q, which others may reach. A plugin listens on a Unix socket in the folder $%s", network, address, plugin.EnvUnixSocketDir)
	}
	return nil
}
