package pluginhost

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

// Device is a compute adapter in a process of its own. It implements ports.Compute and ports.Profiler.
type Device struct {
	*wire.Compute
	process *process
}

// FindDevice looks for percept-NAME beside this executable, and then in the plugin folder.
func FindDevice(name string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	plugins, _, err := readFolder()
	if err != nil {
		return "", err
	}
	file, folders := "percept-"+name, []string{filepath.Dir(self)}
	if plugins != "" {
		folders = append(folders, plugins)
	}
	for _, folder := range folders {
		if info, err := os.Stat(filepath.Join(folder, file)); err == nil && !info.IsDir() {
			return filepath.Join(folder, file), nil
		}
	}
	return "", fmt.Errorf("%s is not in %s", file, strings.Join(folders, " or "))
}

// StartDevice starts an executable that calls wire.ServeDeviceIfAsked with the same name.
func StartDevice(ctx context.Context, name, path string, settings ports.DeviceSettings, logger *zap.Logger) (*Device, error) {
	id := identity{wire.DeviceKind, name}
	d, child := &Device{}, newChild([]string{path}, id, logger.With(zap.Stringer("plugin", id)))
	var err error
	d.process, err = launch(ctx, "percept-"+name, child, 0, func(ctx context.Context, p *process) (err error) {
		d.Compute, err = wire.OpenCompute(ctx, wire.ComputeLink{Conn: p.protocol.Conn, Memory: p.memory, Explain: p.explain}, settings)
		return err
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

// Close ends the adapter's process, and waits for that.
func (d *Device) Close() {
	d.Compute.Close()
	d.process.close()
}
