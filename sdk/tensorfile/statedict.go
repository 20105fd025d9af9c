package tensorfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxNesting is how deep in a checkpoint's dictionaries the model is looked for.
const maxNesting = 4

// wrappers are the keys that mean the model, wherever a checkpoint has several sets of tensors.
var wrappers = []string{"state_dict", "model", "model_state_dict"}

// stateDict finds the model among all that a checkpoint holds.
func stateDict(root any, storages map[string]*storage) (map[string]*view, error) {
	s := search{seen: map[*object]bool{}, found: map[string]map[string]any{}}
	s.visit(asObject(root), nil)
	paths := slices.Sorted(maps.Keys(s.found))
	if len(s.wrapped) > 0 {
		paths = s.wrapped
	} else if named := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !hasWeights(s.found[path]) }); len(named) > 0 {
		paths = named
	}
	switch {
	case len(s.wrapped) == 0 && s.module:
		return nil, errors.New("it is a whole pickled module, whose code is never run: in PyTorch, save the model's state_dict()")
	case len(paths) == 0:
		return nil, errors.New("it holds no dictionary of named tensors: in PyTorch, save the model's state_dict()")
	case len(paths) > 1:
		return nil, fmt.Errorf("it holds several sets of tensors, under %q: in PyTorch, save the one to use alone", paths[:min(len(paths), 8)])
	}
	tensors := map[string]*view{}
	for name, value := range s.found[paths[0]] {
		if isTensor(value) {
			tensors[name] = rebuild(asObject(value), storages)
		}
	}
	return tensors, nil
}

type search struct {
	seen map[*object]bool
	// found holds the dictionaries that have tensors, by their paths. Those that wrappers lead to are also in wrapped.
	found   map[string]map[string]any
	wrapped []string
	// module is set if a pickled module stands where the tensors should.
	module bool
}

func (s *search) visit(o *object, path []string) {
	if len(path) > maxNesting || s.seen[o] {
		return
	}
	s.seen[o] = true
	if _, isModule := asObject(o.state).entries["_modules"]; isModule && !slices.ContainsFunc(path, isNoWrapper) {
		s.module = true
	}
	entries := o.entries
	if pairs := asObject(argument[any](o, 0)); o.class == "collections.OrderedDict" && len(entries) == 0 && !s.seen[pairs] {
		s.seen[pairs] = true
		for _, pair := range pairs.items { // as Python 2 wrote it
			o.set(asObject(pair).items)
		}
		entries = o.entries
	}
	// Wrappers go first, since a dictionary that has two names is visited once.
	keys := slices.Concat(wrappers, slices.Sorted(maps.Keys(entries)))
	hasTensors := false
	for _, key := range keys {
		if child, ok := entries[key].(*object); ok && isTensor(child) {
			hasTensors = true
		} else if ok {
			s.visit(child, append(slices.Clip(path), key))
		}
	}
	if name := strings.Join(path, "/"); hasTensors {
		s.found[name] = entries
		if len(path) > 0 && !slices.ContainsFunc(path, isNoWrapper) {
			s.wrapped = append(s.wrapped, name)
		}
	}
}

func isNoWrapper(key string) bool { return !slices.Contains(wrappers, key) }

// hasWeights tells a model, whose names have dots, from a best score or a generator's state.
func hasWeights(entries map[string]any) bool {
	for key, value := range entries {
		if strings.Contains(key, ".") && isTensor(value) {
			return true
		}
	}
	return false
}
