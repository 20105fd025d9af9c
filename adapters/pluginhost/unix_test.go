//go:build unix

package pluginhost

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hashicorp/go-plugin"
	"go.uber.org/zap"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire"
)

// socketsIn sends sockets to a folder with a short name, which must be empty when the test ends.
func socketsIn(t *testing.T) {
	t.Setenv(FolderVariable, t.TempDir())
	folder, err := os.MkdirTemp("/tmp", "percept")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", folder)
	t.Cleanup(func() {
		if err := os.Remove(folder); err != nil {
			t.Errorf("something was left: %v", errors.Join(err, os.RemoveAll(folder)))
		}
	})
}

// ended is also true of an orphan that nothing has reaped, as in many containers.
func ended(pid int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return syscall.Kill(pid, 0) != nil || strings.Contains(string(status), "zombie")
}

func TestNothingOutlivesTheHost(t *testing.T) {
	for name, end := range map[string]func(pid int) error{
		"SIGKILL":              func(pid int) error { return syscall.Kill(pid, syscall.SIGKILL) },
		"Ctrl-C":               func(pid int) error { return syscall.Kill(-pid, syscall.SIGINT) },
		"SIGKILL to its group": func(pid int) error { return syscall.Kill(-pid, syscall.SIGKILL) },
	} {
		t.Run(name, func(t *testing.T) {
			socketsIn(t)
			host := exec.CommandContext(t.Context(), os.Args[0], beHost)
			host.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			stdin, _ := host.StdinPipe()
			stdout, _ := host.StdoutPipe()
			if err := host.Start(); err != nil {
				t.Fatal(err)
			}
			line, _ := bufio.NewReader(stdout).ReadString('\n')
			var pids []int
			for field := range strings.FieldsSeq(line) {
				if pid, _ := strconv.Atoi(field); !ended(pid) {
					pids = append(pids, pid)
				}
			}
			if err := end(host.Process.Pid); err != nil || len(pids) != len(testPlugins())+1 {
				t.Fatalf("the host runs %v: %v", pids, err)
			}
			// A shell's background job ignores SIGINT, and so would this host.
			_, _ = stdin.Close(), host.Wait()
			for _, pid := range pids {
				eventually(t, "the plugin end", func() bool { return ended(pid) })
			}
		})
	}
}

func TestPluginTidiesUpIfTheHostDiesBeforeConnecting(t *testing.T) {
	socketsIn(t)
	for range 10 {
		sockets, err := os.MkdirTemp("", "")
		if err != nil {
			t.Fatal(err)
		}
		child := exec.Command(os.Args[0], wire.ServeFlag+"loss/hed")
		child.Env = append(os.Environ(), plugin.EnvUnixSocketDir+"="+sockets, wire.Handshake.MagicCookieKey+"="+wire.Handshake.MagicCookieValue)
		stdout, _ := child.StdoutPipe()
		if err := errors.Join(stdout.Close(), child.Run()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestProgramsThatAreNoPlugin(t *testing.T) {
	folder := t.TempDir()
	socketsIn(t)
	for name, script := range map[string]string{
		"noisy":   "echo hello; exec cat",
		"quits":   `ls -ld "$` + plugin.EnvUnixSocketDir + `" >&2; exit 1`,
		"future":  "echo '1|2|unix|none|grpc'; exec cat",
		"past":    "echo '1|0|unix|none|grpc'; exec cat",
		"public":  `echo "1|1|unix|$TMPDIR/socket|grpc"; exec cat`,
		"endless": "exec cat /dev/zero",
		"fatal":   "echo dying >&2; kill -9 $$",
		"silent":  "echo waiting >&2; exec sleep 600",
	} {
		write(t, filepath.Join(folder, "percept-loss-"+name), "#!/bin/sh\n"+script, 0o700)
	}
	write(t, filepath.Join(folder, "percept-loss-plain"), "", 0o600)
	host, logs := newHost(t, folder)
	// The plugin that quits shows that its socket's folder is private.
	for name, want := range map[string][]string{
		"noisy":   {"print on standard error", "its log ends:\n  hello"},
		"endless": {"print on standard error"},
		"quits":   {"it ended (exit status 1)", "drwx------"},
		"fatal":   {"no handshake (signal: killed)", "dying"},
		"future":  {"version 2 of the plugin protocol", "update Percept"},
		"past":    {"version 0 of the plugin protocol", "update the plugin"},
		"public":  {"which others may reach"},
		"plain":   {"permission denied"},
	} {
		_, err := host.Loss(t.Context(), name)
		wantError(t, err, name == "plain", append(want, "plugin loss/"+name)...)
	}
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() {
		_, err := host.Loss(ctx, "silent")
		result <- err
	}()
	eventually(t, "the start", func() bool { return logs.FilterMessage("waiting").Len() > 0 })
	if cancel(); !errors.Is(<-result, context.Canceled) {
		t.Error("the start was not cancelled")
	}
}

func TestCloseKillsAStoppedPlugin(t *testing.T) {
	host, logs := newHost(t, t.TempDir())
	long := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	write(t, filepath.Join(long, "file"), "", 0o600)
	t.Setenv("TMPDIR", long)
	p, err := host.start(t.Context(), ports.KindLoss, "hed")
	if err != nil {
		t.Fatal(err)
	}
	if err := p.child.cmd.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	// Until all its threads have stopped, it could still see its input close.
	if _, err := syscall.Wait4(p.child.cmd.Process.Pid, nil, syscall.WUNTRACED, nil); err != nil {
		t.Fatal(err)
	}
	if host.Close(); !ended(p.child.cmd.Process.Pid) || logs.FilterMessageSnippet("plugin loss/hed was killed").Len() != 1 {
		t.Error("the plugin still runs, or was not named:", logs.All())
	}
}

// wrap writes a plugin that starts a child which ignores signals, notes both ids, and goes on with a command.
func wrap(t *testing.T, command string) (path string, pids func() []int) {
	folder := t.TempDir()
	path, noted := filepath.Join(folder, "plugin"), filepath.Join(folder, "pids")
	self, _ := os.Executable()
	write(t, path, fmt.Sprintf("#!/bin/sh\nSELF='%s'\ntrap '' HUP INT TERM\nsleep 600 &\necho $$ $! >'%s'\n%s", self, noted, command), 0o700)
	return path, func() []int {
		var plugin, child int
		eventually(t, "the plugin's start", func() bool {
			text, _ := os.ReadFile(noted)
			_, err := fmt.Sscanf(string(text), "%d %d\n", &plugin, &child)
			return err == nil
		})
		group, _ := syscall.Getpgid(child)
		return []int{plugin, child, group}
	}
}

func TestStubbornPluginsAndTheirChildrenEndWithAKilledHost(t *testing.T) {
	socketsIn(t)
	var all []int
	for command, connects := range map[string]bool{
		`exec "$SELF" "$@"`:                   true,
		`sleep 600 | "$SELF" "$@"`:            true,
		`sleep 600 | "$SELF" "$@" >/dev/null`: false,
	} {
		path, pids := wrap(t, command)
		host := exec.CommandContext(t.Context(), os.Args[0], beHost, path)
		_, _ = host.StdinPipe()
		stdout, _ := host.StdoutPipe()
		if err := host.Start(); err != nil {
			t.Fatal(err)
		}
		if all = append(all, pids()...); !connects {
			eventually(t, "a socket", func() bool {
				sockets, _ := filepath.Glob(filepath.Join(os.TempDir(), "*", "*"))
				return len(sockets) > 0
			})
		} else if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "<nil>\n" {
			t.Fatal(line)
		}
		defer func() { _, _ = host.Process.Kill(), host.Wait() }()
	}
	if slices.ContainsFunc(all, ended) {
		t.Fatal("some have ended too early:", all)
	}
	// This comes after the kills, and before the look at the sockets' folder.
	t.Cleanup(func() {
		for _, pid := range all {
			eventually(t, "every process end", func() bool { return ended(pid) })
		}
	})
}

func TestAPluginsChildrenEndWithIt(t *testing.T) {
	socketsIn(t)
	for _, crashes := range []bool{false, true} {
		path, pids := wrap(t, `exec "$SELF" "$@"`)
		host, _ := New(nil, nil, zap.NewNop())
		defer host.Close()
		err := host.Name(ports.PluginSource{Kind: ports.KindLoss, Name: "hed", Path: path})
		if _, starting := host.Loss(t.Context(), "hed"); errors.Join(err, starting) != nil {
			t.Fatal(err, starting)
		}
		all := pids()
		if crashes {
			_ = syscall.Kill(all[0], syscall.SIGKILL)
		} else {
			host.Close()
		}
		eventually(t, "every process end", func() bool { return !slices.ContainsFunc(all, func(pid int) bool { return !ended(pid) }) })
	}
}

func TestAPluginOutlastsTheSignalsOfAJob(t *testing.T) {
	host, _ := newHost(t, t.TempDir())
	p, err := host.start(t.Context(), ports.KindLoss, "hed")
	if err != nil {
		t.Fatal(err)
	}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
		_ = syscall.Kill(-p.child.group.id, signal)
	}
	_, err = host.Resolve(t.Context(), ports.KindLoss, "hed", nil)
	if host.Close(); err != nil || !p.child.cmd.ProcessState.Success() {
		t.Error(err, p.child.cmd.ProcessState)
	}
}

func TestAPluginThatNeverStartsIsGivenUp(t *testing.T) {
	socketsIn(t)
	for _, command := range []string{"exec sleep 600", "while :; do :; done", `exec "$SELF" "$@" >/dev/null`} {
		path, _ := wrap(t, command)
		host, _ := New(nil, nil, zap.NewNop())
		host.Timeout = 100 * time.Millisecond
		_ = host.Name(ports.PluginSource{Kind: ports.KindLoss, Name: "hed", Path: path})
		_, err := host.Loss(t.Context(), "hed")
		wantError(t, err, false, "plugin loss/hed", "did not start: it gave no answer in 100ms", "--plugin-timeout")
	}
}

func TestEachChildSharesOnlyItsOwnMemory(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shares memory")
	}
	held := func(pid string) (memories []os.FileInfo) {
		files, _ := filepath.Glob("/proc/" + pid + "/fd/*")
		for _, file := range files {
			if target, _ := os.Readlink(file); strings.HasPrefix(target, "/memfd:percept") {
				info, _ := os.Stat(file)
				memories = append(memories, info)
			}
		}
		return memories
	}
	device := newDevice(t)
	host, _ := newHost(t, t.TempDir())
	other, err := host.start(t.Context(), ports.KindLoss, "hed")
	if err != nil {
		t.Fatal(err)
	}
	devices, plugins := held(device.process.child.ID()), held(other.child.ID())
	if len(held("self")) != 2 || len(devices) != 1 || len(plugins) != 1 || os.SameFile(devices[0], plugins[0]) {
		t.Errorf("the host, the device and a plugin hold %v, %v and %v", held("self"), devices, plugins)
	}
	device.Close()
	if host.Close(); len(held("self")) > 0 {
		t.Error("a memory outlasts its child")
	}
}
