// Package newfolder writes files into a folder that is new or empty, and takes them back after a failure.
package newfolder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/percept-vision/percept/ports"
)

// Folder is safe for concurrent use. It never replaces a file.
type Folder struct {
	// Path must be empty, or not yet exist.
	Path string
	lock sync.Mutex
	made []string
}

// Check refuses a folder that holds anything but hidden files.
func (f *Folder) Check() error {
	entries, err := os.ReadDir(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unwritable(err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return ports.BadInput("%q already holds %q, and nothing is ever overwritten: choose a new or empty folder", f.Path, entry.Name())
		}
	}
	return nil
}

func unwritable(err error) error { return ports.BadInput("cannot write to the folder: %w", err) }

// Make makes the folder and its subfolders. Those are exclusive, so two jobs that start together never share one.
func (f *Folder) Make(subfolders ...string) error {
	if err := os.MkdirAll(f.Path, 0o777); err != nil {
		return unwritable(err)
	}
	for _, name := range subfolders {
		if err := os.Mkdir(filepath.Join(f.Path, name), 0o777); err != nil {
			return unwritable(err)
		}
		f.note(name)
	}
	return nil
}

func (f *Folder) note(name string) {
	f.lock.Lock()
	defer f.lock.Unlock()
	f.made = append(f.made, name)
}

// Write makes a new file.
func (f *Folder) Write(name string, content []byte) error {
	file, err := os.OpenFile(filepath.Join(f.Path, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	f.note(name)
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// Abandon removes what was made, once no one is writing.
func (f *Folder) Abandon() {
	for _, name := range f.made {
		_ = os.RemoveAll(filepath.Join(f.Path, name))
	}
}

// Fill checks and makes a folder, lets fill write to it, and abandons it if that fails.
func Fill(path string, fill func(*Folder) error) error {
	f := &Folder{Path: path}
	err := f.Check()
	if err == nil {
		err = f.Make()
	}
	if err == nil {
		err = fill(f)
	}
	if err != nil {
		f.Abandon()
	}
	return err
}
