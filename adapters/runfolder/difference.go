package runfolder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/lists"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/core/wording"
	"github.com/percept-vision/percept/ports"
)

// mayDiffer has the top-level keys that say only where a run is computed, or where its plugins lie.
var mayDiffer = []string{"device", "plugins"}

// settings is a config with each value as text, under its whole key.
type settings map[string]string

func flatten(text []byte) (settings, error) {
	var tree map[string]any
	if err := yaml.Unmarshal(text, &tree); err != nil {
		return nil, err
	}
	flat := settings{}
	for key, value := range tree {
		flat.add(key, value)
	}
	return flat, nil
}

func (s settings) add(key string, value any) {
	switch value := value.(type) {
	case nil:
		s[key] = ""
	case map[string]any:
		for name, inner := range value {
			s.add(key+"."+name, inner)
		}
	case []any:
		s.addList(key, value)
	default:
		s[key] = fmt.Sprint(value)
	}
}

// addList gives a list of sections a key for each, and any other list one key.
func (s settings) addList(key string, list []any) {
	s[key] = ""
	if slices.ContainsFunc(list, func(item any) bool { _, is := item.(map[string]any); return is }) {
		for i, item := range list {
			s.add(fmt.Sprintf("%s[%d]", key, i), item)
		}
	} else if len(list) > 0 {
		text, err := json.Marshal(list)
		if s[key] = string(text); err != nil { // JSON has no infinity
			s[key] = fmt.Sprint(list)
		}
	}
}

// proposal is a config that wants a folder.
type proposal struct {
	text []byte
	settings
	// defaults stand in for the keys that the program which began a run did not have.
	defaults settings
	ignored  []string
}

func newProposal(resolved any) (p proposal, err error) {
	p.ignored = mayDiffer
	if p.text, p.settings, err = encode(resolved); err != nil {
		return p, err
	}
	switch resolved.(type) {
	case experiment.Config:
		_, p.defaults, err = encode(experiment.Defaults())
	case study.Config:
		_, p.defaults, err = encode(study.Defaults())
	case pipeline.Config:
		_, p.defaults, err = encode(pipeline.Defaults())
	}
	return p, err
}

func encode(value any) (text []byte, flat settings, err error) {
	if text, err = config.Marshal(value); err == nil {
		flat, err = flatten(text)
	}
	return text, flat, err
}

// Unchanged refuses what Open and Begin would, but for the precision, which the device decides. It
// takes no lock and writes nothing.
func Unchanged(path string, resolved any, subfolders ...string) error {
	if err := checkUsable(path, subfolders); err != nil {
		return err
	}
	given, err := newProposal(resolved)
	if err != nil {
		return err
	}
	given.ignored = append([]string{"precision"}, given.ignored...)
	return given.checkAgainst(path)
}

func (p proposal) checkAgainst(folder string) error {
	stored, err := readRecord(folder)
	if stored == nil {
		return err
	}
	if was, is := stored.Config["kind"], p.settings["kind"]; was != is {
		return refuse(folder, "another config", []string{change("kind", was, is)})
	}
	return p.differ(folder, stored)
}

func (p proposal) differ(folder string, stored *record) error {
	var changes []string
	for _, key := range lists.Distinct(slices.Collect(maps.Keys(stored.Config)), slices.Collect(maps.Keys(p.settings))) {
		top := key[:strings.IndexAny(key+".", ".[")]
		was, known := stored.Config[key]
		is := p.settings[key]
		if !known {
			was = p.defaults[key]
		}
		// Pictures are held to their checksums, so a job may copy them to its own node.
		if key == "data.folder" && len(stored.Data) > 0 && was != "" && is != "" {
			continue
		}
		if was != is && !slices.Contains(p.ignored, top) {
			changes = append(changes, change(key, was, is))
		}
	}
	return refuse(folder, "another config", changes)
}

func change(key, was, is string) string {
	return fmt.Sprintf("%s: was %s, is %s", key, cmp.Or(was, "not set"), cmp.Or(is, "not set"))
}

// refuse gives nil if nothing has changed.
func refuse(folder, what string, changes []string) error {
	if len(changes) == 0 {
		return nil
	}
	const shown = 20
	return ports.BadInput("%q holds a run with %s, which is never overwritten:\n  %s\nUndo that, or choose another folder.", folder, what, strings.Join(wording.AtMost(changes, shown), "\n  "))
}
