package brainfiles

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/adapters/folderlock"
	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

// draft is a hidden folder where the output is written until it is whole. It is locked, and has the
// same name in every try, so a try finds what a killed one has left, and takes it back.
type draft struct {
	path, folder string
	lock         *folderlock.Lock
}

const (
	draftFiles   = "files"
	draftReceipt = "moved.json"
)

// draftName takes the name of the output, or "" for one that fills the folder itself.
func draftName(output string) string {
	sum := sha256.Sum256([]byte(output))
	return fmt.Sprintf(".percept-%x%s", sum[:6], wholefile.Suffix)
}

func draftBeside(path string) string {
	return filepath.Join(filepath.Dir(path), draftName(filepath.Base(path)))
}

func (d *draft) begin(path, folder string) (err error) {
	d.path, d.folder = path, folder
	if err = wholefile.MakeFolder(folder); err == nil {
		d.lock, err = folderlock.Take(folder)
	}
	if err != nil {
		return ports.BadInput("%s cannot be written: %w", path, err)
	}
	d.takeBack()
	if err := errors.Join(d.clear(), os.Mkdir(d.file(""), 0o777)); err != nil {
		return errors.Join(err, d.end())
	}
	return nil
}

// file is a place among the draft's.
func (d *draft) file(name string) string { return filepath.Join(d.folder, draftFiles, name) }

func (d *draft) clear() error {
	return errors.Join(os.RemoveAll(filepath.Join(d.folder, draftReceipt)), os.RemoveAll(d.file("")))
}

func (d *draft) end() error {
	if d.lock == nil {
		return nil
	}
	err := d.clear()
	d.lock.Release()
	d.lock = nil
	_ = os.Remove(d.folder)
	return err
}

// move is a file or a folder of the draft's, and the name that it is given beside the draft.
type move struct{ from, name string }

// stamp tells a file that was moved from any that has taken its place since.
func stamp(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return "absent"
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

// deliver first writes a receipt, which lasts until the writer is closed. So several outputs can be
// committed and then closed, and a kill leaves none that stands in the way of a second try.
func (d *draft) deliver(moves ...move) error {
	stamps := map[string]string{}
	for _, m := range moves {
		if err := wholefile.CheckFree(d.beside(m.name)); err != nil {
			return err
		}
		stamps[m.name] = stamp(m.from)
	}
	receipt, err := json.Marshal(stamps)
	if err == nil {
		err = os.WriteFile(filepath.Join(d.folder, draftReceipt), receipt, 0o666)
	}
	for i := 0; i < len(moves) && err == nil; i++ {
		if err = os.Rename(moves[i].from, d.beside(moves[i].name)); err != nil {
			d.takeBack()
		}
	}
	return err
}

func (d *draft) beside(name string) string { return filepath.Join(filepath.Dir(d.folder), name) }

// takeBack removes what the receipt lists, if it is still as it was.
func (d *draft) takeBack() {
	var stamps map[string]string
	receipt, _ := os.ReadFile(filepath.Join(d.folder, draftReceipt))
	_ = json.Unmarshal(receipt, &stamps)
	for name, was := range stamps {
		if filepath.IsLocal(name) && name == filepath.Base(name) && name != "." && stamp(d.beside(name)) == was {
			_ = os.RemoveAll(d.beside(name))
		}
	}
}
