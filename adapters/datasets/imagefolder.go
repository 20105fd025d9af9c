package datasets

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept-vision/percept/adapters/imagefile"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// openImageFolder indexes a folder with one subfolder a class. Pictures are read when asked for.
func openImageFolder(ctx context.Context, folder string) (*set, error) {
	classes, _, err := list(folder)
	if err != nil {
		return nil, err
	}
	s := &set{origin: folder, classes: classes}
	var paths []string
	for label, class := range classes {
		if paths, err = appendImages(ctx, paths, filepath.Join(folder, class), nil); err != nil {
			return nil, err
		}
		for len(s.labels) < len(paths) {
			s.labels = append(s.labels, int32(label))
		}
	}
	if len(paths) == 0 {
		return nil, ports.BadInput("%q holds no data: it needs IDX files, or one subfolder a class with %s pictures", folder, imagefile.Formats)
	}
	s.name = func(index int) string {
		relative, _ := filepath.Rel(folder, paths[index]) // the path was joined to the folder
		return filepath.ToSlash(relative)
	}
	s.load = func(index int) (picture.Picture, error) { return imagefile.Read(paths[index]) }
	return s, nil
}

// appendImages adds a folder's pictures and then its subfolders', following links.
func appendImages(ctx context.Context, paths []string, folder string, ancestors []fs.FileInfo) ([]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	self, err := os.Stat(folder)
	if err != nil {
		return nil, ports.BadInput("cannot read the data: %w", err)
	}
	if slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, self) }) {
		return nil, ports.BadInput("%q leads back to a folder that holds it", folder)
	}
	folders, files, err := list(folder)
	if err != nil {
		return nil, err
	}
	for _, name := range files {
		path := filepath.Join(folder, name)
		if isImage, err := imagefile.IsImage(path); err != nil {
			return nil, err
		} else if isImage {
			paths = append(paths, path)
		}
	}
	for _, name := range folders {
		if paths, err = appendImages(ctx, paths, filepath.Join(folder, name), append(ancestors, self)); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// list gives the visible subfolders and files, sorted by code point as torchvision sorts them.
func list(folder string) (folders, files []string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, nil, ports.BadInput("cannot read the data: %w", err)
	}
	for _, entry := range entries {
		name, mode := entry.Name(), entry.Type()
		if strings.HasPrefix(name, ".") || slices.Contains([]string{"__MACOSX", "__pycache__", "@eaDir"}, name) {
			continue
		}
		if mode&fs.ModeSymlink != 0 {
			target, err := os.Stat(filepath.Join(folder, name))
			if err != nil { // it may have been a whole class
				return nil, nil, ports.BadInput("a link in the data is broken: %w", err)
			}
			mode = target.Mode()
		}
		if mode.IsDir() {
			folders = append(folders, name)
		} else if mode.IsRegular() {
			files = append(files, name)
		}
	}
	return folders, files, nil
}

// splitFolders finds the subfolders train and test, in any letter case. A missing one is "".
func splitFolders(folder string) (map[split]string, error) {
	folders, _, err := list(folder)
	found := map[split]string{}
	for _, name := range folders {
		part := map[string]split{"train": train, "training": train, "test": test, "testing": test}[strings.ToLower(name)]
		if part == "" {
			continue
		}
		// ImageNet-like sets have a class named train: it holds pictures, where a split holds classes.
		path := filepath.Join(folder, name)
		if classes, _, err := list(path); err != nil {
			return nil, err
		} else if len(classes) == 0 {
			continue
		}
		if found[part] != "" {
			return nil, ports.BadInput("either %q or %q could be meant: keep one", found[part], path)
		}
		found[part] = path
	}
	return found, err
}

// checkEveryClassOccurs refuses to train on a class without pictures, which is a stray folder or a
// failed copy.
func checkEveryClassOccurs(s *set) error {
	for label, class := range s.classes {
		if _, found := slices.BinarySearch(s.labels, int32(label)); !found {
			return ports.BadInput("the class folder %q holds no %s pictures: fill it or remove it", filepath.Join(s.origin, class), imagefile.Formats)
		}
	}
	return nil
}
