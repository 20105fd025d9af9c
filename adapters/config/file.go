package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
)

const (
	// MaxBytes is the size of the largest config that is read.
	MaxBytes = 1 << 20
	// MaxExtends is how many configs can stand behind one.
	MaxExtends = 8

	extendsKey = "extends"
)

// source is a config as it was written, with those that it extends.
type source struct {
	name string
	// kind is empty until a file states it.
	kind string
	// documents has one for each file, and the last is the strongest.
	documents []assignment
	matrix    matrix
}

func (s *source) read(path string, depth int) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	document, tree, err := parseDocument(text)
	if err != nil {
		return err
	}
	// Another version or kind has other keys, so these two are the errors to give first.
	top, _ := document.(map[string]any)
	if err := checkFormat(top["version"], top["kind"]); err != nil {
		return err
	}
	if kind, ok := top["kind"].(string); ok {
		// A reconstruction has all the keys of a decoding study, and so may extend one.
		if s.kind = cmp.Or(s.kind, kind); s.kind != kind && (s.kind != pipeline.Kind || kind != study.Kind) {
			return fmt.Errorf("its kind is %s, and not %s", kind, s.kind)
		}
	}
	folder := filepath.Dir(path)
	if base, ok := top[extendsKey]; ok {
		if err := s.extend(base, folder, depth); err != nil {
			return err
		}
	}
	for _, e := range entries(top, tree) {
		if e.key == matrixKey {
			if studies[s.kind] != nil {
				return errStudyMatrix
			}
			var own matrix
			if err := own.add(entry{value: e.value, tree: e.tree}, folder); err != nil {
				return err
			}
			s.matrix.join(own)
		}
	}
	delete(top, extendsKey)
	delete(top, matrixKey)
	if depth > 0 {
		delete(top, "name")
	}
	own := assignment{value: document, folder: folder}
	s.documents = append(s.documents, own)
	// Checked now, so that a mistake is laid at its own file's door.
	_, err = own.check(newLayers(cmp.Or(studies[s.kind], classification)))
	return err
}

func (s *source) extend(base any, folder string, depth int) error {
	name, ok := base.(string)
	if !ok || name == "" {
		return mismatch(slot{key: extendsKey}, "the path of one config", base)
	}
	if depth == MaxExtends {
		return fmt.Errorf("configs extend each other in a circle, or more than %d deep", MaxExtends)
	}
	path, err := conformer{folder: folder}.absolute(name)
	if err == nil {
		err = s.read(path, depth+1)
	}
	if err != nil {
		return fmt.Errorf("extends %s: %w", name, err)
	}
	return nil
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return "", errors.Unwrap(err)
	}
	if len(text) > MaxBytes {
		return "", fmt.Errorf("a config has at most %d bytes", MaxBytes)
	}
	return string(text), nil
}
