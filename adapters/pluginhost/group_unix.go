//go:build unix

package pluginhost

import (
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// wardenScript is given the sockets' folder, and reads the plugin's process id. Its input ends only
// when the host has died. It then gives the plugin two seconds, and kills its own group.
const wardenScript = `trap '' HUP INT QUIT TERM TSTP TTIN TTOU
read plugin; read nothing
PATH=/usr/bin:/bin:$PATH
for try in 1 2 3 4 5 6 7 8 9 10; do kill -0 "$plugin" && sleep 0.2; done
rm -rf "$1"
kill -s KILL 0`

// group is the process group of a plugin and all that it starts. Its leader is a warden: a shell
// that outlives a host that is killed, and ends what would not end by itself.
type group struct {
	id       int
	warden   *exec.Cmd
	lifeline io.WriteCloser
	ended    sync.Once
}

func (g *group) start(plugin *exec.Cmd, sockets string) (err error) {
	warden := exec.Command("/bin/sh", "-c", wardenScript, "percept-warden", sockets)
	warden.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if g.lifeline, err = warden.StdinPipe(); err != nil {
		return err
	}
	// In a container with no shell, the plugin leads its group.
	if warden.Start() == nil {
		g.warden, g.id = warden, warden.Process.Pid
	}
	plugin.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	if err := plugin.Start(); err != nil {
		g.end()
		return err
	}
	if g.warden == nil {
		g.id = plugin.Process.Pid
	}
	_, _ = fmt.Fprintln(g.lifeline, plugin.Process.Pid)
	return nil
}

// end kills the group only once, since its id may then become another's.
func (g *group) end() {
	g.ended.Do(func() {
		if g.id != 0 {
			_ = syscall.Kill(-g.id, syscall.SIGKILL)
		}
		if g.warden != nil {
			_ = g.warden.Wait()
		}
	})
}
