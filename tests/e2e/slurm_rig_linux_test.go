package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/percept-vision/percept/adapters/terminal"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

const clusterScript = "../../tools/slurm/cluster"

// startCluster gives the variable that names a Slurm of the test's own.
func startCluster(t *testing.T, settings ...string) (variable string) {
	for _, program := range []string{"/usr/sbin/slurmctld", "/usr/sbin/slurmd", "/usr/sbin/munged", "sbatch", "ss"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("there is no %s: tools/slurm/cluster install gets Slurm", program)
		}
	}
	// A test's own folder has too long a path for a socket.
	folder := rig.Must(os.MkdirTemp("", "slurm"))(t)
	t.Cleanup(func() {
		if said, err := exec.Command(clusterScript, "stop", folder).CombinedOutput(); err != nil || len(said) > 0 {
			t.Errorf("%v: %s", err, said)
		}
		_ = os.RemoveAll(folder)
	})
	if said, err := exec.Command(clusterScript, append([]string{"start", folder}, settings...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return "SLURM_CONF=" + filepath.Join(folder, "slurm.conf")
}

// loginNode is a desk on a cluster.
type loginNode struct{ desk }

// onCluster moves a desk into a folder of this name.
func onCluster(d desk, cluster, name string) loginNode {
	folder := filepath.Join(d.TempDir(), name)
	if err := os.Rename(d.folder, folder); err != nil {
		d.Fatal(err)
	}
	d.folder, d.environment = folder, []string{cluster, "PERCEPT_EXECUTOR=slurm", "GATE=" + filepath.Join(folder, "gate")}
	return loginNode{d}
}

// gated makes jobs wait, before the program starts, for as long as the desk has a file named gate.
const gated = `setup: ['while [ -e "$GATE" ]; do sleep 0.05; done']`

// call runs any program, with arguments that may hold spaces.
func (l loginNode) call(program string, arguments ...string) string {
	l.Helper()
	command := exec.Command(program, arguments...)
	command.Dir, command.Env = l.folder, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + l.folder, "XDG_CACHE_HOME=" + l.folder}, l.environment...)
	said, err := command.CombinedOutput()
	if err != nil {
		l.Fatalf("%s: %v: %s", program, err, said)
	}
	return string(said)
}

func (l loginNode) rename(from, to string) {
	if err := os.Rename(l.path(from), l.path(to)); err != nil {
		l.Fatal(err)
	}
}

func (l loginNode) submits(want int, arguments string) {
	l.Helper()
	if got := ask[terminal.Jobs](l.desk, arguments); *got.Submitted != want {
		l.Fatalf("%s submitted %d jobs, want %d: %+v", arguments, *got.Submitted, want, got)
	}
}

func (l loginNode) job(out, name string) ports.JobStatus {
	l.Helper()
	all := ask[terminal.Jobs](l.desk, "status "+out).Jobs
	return all[slices.IndexFunc(all, func(job ports.JobStatus) bool { return job.Name == name })]
}

// ends waits for a folder's jobs, and expects an exit status.
func (l loginNode) ends(out string, status int, words ...string) {
	l.Helper()
	waiting := l.start("status --wait " + out)
	_ = waiting.Wait()
	shown := waiting.stdout.String()
	if waiting.ProcessState.ExitCode() != status || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(shown, word) }) {
		l.Fatalf("want status %d and %q:\n%s%s", status, words, shown, &waiting.stderr)
	}
}

// catch freezes the process of a run once it has trained for an epoch, so that it cannot finish
// before the test has dealt with it.
func (l loginNode) catch(run string) (process int) {
	l.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !l.has(run + "/weights.safetensors"); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			l.Fatalf("%s never trained:\n%s", run, l.run("status "+strings.Split(run, "/")[0]))
		}
	}
	var record struct{ Sittings []struct{ Process int } }
	if err := json.Unmarshal([]byte(l.read(run+"/run.json")), &record); err != nil {
		l.Fatal(err)
	}
	process = record.Sittings[len(record.Sittings)-1].Process
	if err := syscall.Kill(process, syscall.SIGSTOP); err != nil || l.has(run+"/results.json") {
		l.Fatalf("%s was too quick to catch: %v", run, err)
	}
	return process
}

// matchesLocal runs the same command here, into the same folder and by its whole path, since results hold paths.
func (l loginNode) matchesLocal(arguments, out string) {
	l.Helper()
	l.rename(out+"/jobs.slurm", out+".jobs")
	l.rename(out, out+".cluster")
	l.call(program, append(strings.Fields(arguments), "--set", "executor=local", "--out", l.path(out))...)
	l.sameFiles(out, out+".cluster")
}
