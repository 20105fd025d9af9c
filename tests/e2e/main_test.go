package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// prebuilt names a folder with percept and percept-cuda, for a machine that has no Go.
var prebuilt = os.Getenv("PERCEPT_E2E_PROGRAMS")

var program string

func TestMain(m *testing.M) {
	if prebuilt != "" {
		program = filepath.Join(prebuilt, "percept")
		m.Run()
		return
	}
	folder, err := os.MkdirTemp("", "percept-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	program = filepath.Join(folder, "percept.exe")
	if out, err := exec.Command("go", "build", "-o", program, "../../cmd/host").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

// tiny has 45 digits to train on, so its last batch is smaller.
const tiny = `
seed: 5
data: {name: mnist-sample, train_limit: 60, test_limit: 40}
backbone: {name: icpnet, options: {width: 8, size: 32}}
losses: {cross-entropy: , hed: {weight: 0.02}}
teacher: {name: outline}
training: {epochs: 2, batch: 8, flip: true, validation: 0.25, schedule: {name: one-cycle}}
evaluation: {per_condition: 4}
`

// desk is a user's working folder, which is also their home, with tiny.yaml in it.
type desk struct {
	*testing.T
	folder string
	// environment is added to the program's.
	environment []string
}

// listSources tells Go's test cache, which watches the folders that a test lists, what the program
// is built from.
var listSources = sync.OnceFunc(func() {
	for _, folder := range []string{"adapters", "cmd", "core", "plugins", "ports", "sdk"} {
		_ = filepath.WalkDir("../../"+folder, func(string, os.DirEntry, error) error { return nil })
	}
})

func newDesk(t *testing.T) desk {
	t.Parallel()
	listSources()
	d := desk{T: t, folder: t.TempDir()}
	d.write("tiny.yaml", []byte(tiny))
	return d
}

type launch struct {
	*exec.Cmd
	stdout, stderr strings.Builder
}

// start takes the arguments apart at spaces.
func (d desk) start(arguments string) *launch {
	l := &launch{Cmd: exec.CommandContext(d.Context(), program, strings.Fields(arguments)...)}
	l.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PERCEPT_") })
	l.Env = append(l.Env, "HOME="+d.folder, "XDG_CACHE_HOME="+d.folder, "XDG_CONFIG_HOME="+d.folder)
	l.Env = append(l.Env, d.environment...)
	l.Dir, l.Stdout, l.Stderr = d.folder, &l.stdout, &l.stderr
	if err := l.Start(); err != nil {
		d.Fatal(err)
	}
	return l
}

// finish expects an exit status, and words on standard error.
func (d desk) finish(l *launch, status int, words ...string) (stdout string) {
	d.Helper()
	_ = l.Wait()
	said := l.stderr.String()
	lacks := slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(said, word) })
	if l.ProcessState.ExitCode() != status || lacks || strings.Contains(said, "goroutine ") {
		d.Fatalf("%v: %v, want status %d and %q\n%s", l.Args[1:], l.ProcessState, status, words, said)
	}
	return l.stdout.String()
}

func (d desk) run(arguments string) string {
	d.Helper()
	return d.finish(d.start(arguments), 0)
}

func ask[Document any](d desk, arguments string) (document Document) {
	d.Helper()
	if err := json.Unmarshal([]byte(d.run(arguments+" --json")), &document); err != nil {
		d.Fatal(arguments, err)
	}
	return document
}
