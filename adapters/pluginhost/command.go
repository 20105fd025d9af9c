package pluginhost

import (
	"cmp"
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/percept-vision/percept/ports"
)

// pythonVariable names the environment variable that chooses the Python for scripts.
const pythonVariable = "PERCEPT_PYTHON"

//go:embed start.py
var startScript string

func isScript(path string) bool { return strings.EqualFold(filepath.Ext(path), ".py") }

// command gives the words that run a plugin's file. A script's Python is that of the user's shell, so
// an active venv or conda environment counts.
func command(path string) ([]string, error) {
	if !isScript(path) {
		return []string{path}, nil
	}
	python, err := exec.LookPath(cmp.Or(os.Getenv(pythonVariable), "python3"))
	if err != nil {
		return nil, ports.BadInput("no Python to run %q: %w. Activate an environment, or set %s to its python", path, err, pythonVariable)
	}
	return []string{python, "-c", startScript, path}, nil
}
