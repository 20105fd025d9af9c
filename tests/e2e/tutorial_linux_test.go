package e2e

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/percept-vision/percept/adapters/scaffold"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/tests/rig"
)

// A block is "sh", "go FILE" for code that the file holds, or "diff FILE" for a change to make.
var fenced = regexp.MustCompile("(?ms)^```(\\w*) ?([^\\n]*)\\n(.*?)^```$")

// reader follows one part of the tutorial, in an empty folder.
type reader struct {
	*testing.T
	// folder is the current one.
	folder string
	// link is the name by which every scaffold is entered. Go's build cache goes by a package's path
	// as well as its contents, so the copy of the SDK is compiled only once.
	link        string
	environment []string
	typed       []string
}

func TestTutorial(t *testing.T) {
	if prebuilt != "" {
		t.Skip("needs Go")
	}
	d := newDesk(t)
	_ = os.Mkdir(d.path("bin"), 0o777)
	if err := os.Symlink(program, d.path("bin/percept")); err != nil {
		t.Fatal(err)
	}
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "PERCEPT_") || strings.HasPrefix(variable, "XDG_")
	})
	var ofGo map[string]string
	_ = json.Unmarshal(rig.Must(exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOENV").Output())(t), &ofGo)
	for name, value := range ofGo {
		environment = append(environment, name+"="+value)
	}
	// With no proxy, a scaffold can use only the modules that the program was built from.
	environment = append(environment, "HOME="+d.folder, "PATH="+d.path("bin")+":"+os.Getenv("PATH"), "GOPROXY=off", "PERCEPT_PYTHON="+tutorialPython)
	// Debugging information only slows the linker.
	environment = append(environment, "GOFLAGS=-ldflags=-s -vet=off -buildvcs=false")

	page := string(rig.Must(os.ReadFile("../../docs/tutorial.md"))(t))
	for _, kind := range scaffold.Kinds() {
		_, part, _ := strings.Cut(page, "\n## "+strings.ToUpper(kind[:1])+kind[1:]+"\n")
		part, _, _ = strings.Cut(part, "\n## ")
		t.Run(kind, func(t *testing.T) {
			r := reader{T: t, folder: t.TempDir(), link: d.path("here"), environment: slices.Clone(environment)}
			if slices.Contains([]ports.Kind{ports.KindBackbone, ports.KindLoss, ports.KindTeacher}, ports.Kind(kind)) && os.Getenv("PERCEPT_WHOLE_TUTORIAL") == "" {
				r.environment = append(r.environment, "PERCEPT_DATA_TRAIN_LIMIT=100", "PERCEPT_DATA_TEST_LIMIT=20", "PERCEPT_EVALUATION_PER_CONDITION=2")
			}
			r.follow(part)
			for _, step := range []string{"percept plugins new " + kind, "percept plugins test ", "percept run "} {
				if !slices.ContainsFunc(r.typed, func(line string) bool { return strings.HasPrefix(line, step) }) {
					t.Errorf("the tutorial never says %q", step)
				}
			}
			if reports, _ := filepath.Glob(filepath.Join(r.folder, "runs/*/report.html")); len(reports) == 0 {
				t.Error("there is no report")
			}
		})
	}
}

var tutorialPython = cmp.Or(os.Getenv("PERCEPT_PYTHON"), "python3")

func (r *reader) follow(part string) {
	for _, block := range fenced.FindAllStringSubmatch(part, -1) {
		switch language, file, text := block[1], block[2], block[3]; language {
		case "sh":
			for line := range strings.Lines(text) {
				r.enter(strings.TrimSpace(line))
			}
		case "go":
			r.replace(file, text, text)
		case "diff":
			if strings.Contains(text, "\n+import torch\n") && !canImport("torch") {
				r.Log("the rest needs PyTorch")
				return
			}
			r.replace(file, side(text, '+'), side(text, '-'))
		default:
			r.Fatalf("cannot follow a block of %q", language)
		}
	}
}

func canImport(modules string) bool {
	return exec.Command(tutorialPython, "-c", "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1].split())))", modules).Run() == nil
}

func (r *reader) enter(line string) {
	r.typed = append(r.typed, line)
	if name, ok := strings.CutPrefix(line, "cd "); ok {
		_ = os.Remove(r.link)
		if err := os.Symlink(filepath.Join(r.folder, name), r.link); err != nil {
			r.Fatal(err)
		}
		r.folder = r.link
		return
	}
	// A test installs nothing into the developer's Python.
	if name, ok := strings.CutPrefix(line, "python3 -m pip install "); ok {
		if !canImport("numpy grpc google.protobuf") {
			r.Skip("needs a Python with numpy, grpcio and protobuf: set PERCEPT_PYTHON")
		}
		r.environment = append(r.environment, "PYTHONPATH="+filepath.Join(r.folder, name, "src"))
		return
	}
	command := exec.CommandContext(r.Context(), "sh", "-c", line)
	command.Dir, command.Env = r.folder, slices.Concat(r.environment, []string{"PWD=" + r.folder})
	output, err := command.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", line, err, output)
	}
	r.Logf("%.1f s of CPU: %s", (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), line)
}

// side is a diff without the lines that have one mark.
func side(diff string, without byte) (text string) {
	for line := range strings.Lines(diff) {
		if line[0] != without {
			text += cmp.Or(line[1:], "\n")
		}
	}
	return text
}

func (r *reader) replace(file, old, changed string) {
	path := filepath.Join(r.folder, file)
	text := string(rig.Must(os.ReadFile(path))(r.T))
	if strings.Count(text, old) != 1 {
		r.Fatalf("%s does not hold this once:\n%s", file, old)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(text, old, changed, 1)), 0o666); err != nil {
		r.Fatal(err)
	}
}
