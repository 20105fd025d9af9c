package reconstructions

import (
	"github.com/percept-vision/percept/adapters/newfolder"
	"github.com/percept-vision/percept/core/picture"
)

// Album is a folder that saves a picture for each label, while the next are made.
type Album struct{ folder *folder }

// NewAlbum makes the folder.
func NewAlbum(path string, labels []string) (Album, error) {
	album := Album{&folder{Folder: newfolder.Folder{Path: path}}}
	return album, album.folder.begin(labels)
}

// Save returns at once, and Wait tells whether it went well.
func (a Album) Save(sample int, p picture.Picture) error { return a.folder.save(sample, p) }

// Wait returns once all pictures are stored.
func (a Album) Wait() error { return a.folder.saving.Wait() }
