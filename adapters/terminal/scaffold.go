package terminal

import (
	"fmt"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/scaffold"
	"github.com/percept-vision/percept/core/release"
)

// Version prints which build this is.
func (p Printer) Version(build release.Build) error {
	return p.print(build, func(words page) { words.row("percept " + build.String()) })
}

// Examples says which configs were written, and how to start.
func (p Printer) Examples(examples scaffold.Examples) error {
	return p.print(examples, func(words page) {
		configs := filepath.Join(examples.Folder, "configs")
		words.row(fmt.Sprintf("Files added to %s: %d.", configs, len(examples.Written)))
		if len(examples.Kept) > 0 {
			words.row("These differ from this program's, and were kept. To renew one, remove it and run this again:")
		}
		for _, name := range examples.Kept {
			words.row("  " + filepath.Join(examples.Folder, name))
		}
		words.row("Next:")
		words.row("  percept run " + pathInShell(filepath.Join(configs, "quickstart.yaml")))
	})
}

// Scaffold says where a new plugin is, and how to try it.
func (p Printer) Scaffold(plugin scaffold.Plugin) error {
	return p.print(plugin, func(words page) {
		words.row(fmt.Sprintf("The %s %s is in %s. To try it:", plugin.Kind, plugin.Name, filepath.Join(plugin.Folder, plugin.Source)))
		words.row("  cd " + pathInShell(plugin.Folder))
		for _, command := range plugin.Commands {
			words.row("  " + command)
		}
	})
}
