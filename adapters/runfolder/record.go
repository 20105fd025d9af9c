package runfolder

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/core/release"
	"github.com/percept-vision/percept/ports"
)

const (
	recordKind    = "run-record"
	recordVersion = 1
)

// record says what a run is made from, and where and when it was computed.
type record struct {
	Version int    `json:"version"`
	Kind    string `json:"kind"`
	// Config is what a later config is held to, since config.yaml itself may be edited.
	Config   settings             `json:"config"`
	Data     map[string]string    `json:"data"`
	Plugins  []ports.PluginRecord `json:"plugins"`
	Sittings []sitting            `json:"sittings"`
}

// sitting is one process's work on a run.
type sitting struct {
	Started time.Time     `json:"started"`
	Seconds float64       `json:"seconds"`
	Host    string        `json:"host"`
	Process int           `json:"process"`
	Program release.Build `json:"program"`
	Device  ports.Device  `json:"device"`
	Pieces  []string      `json:"pieces,omitempty"`
}

func newSitting(request Request) sitting {
	host, _ := os.Hostname()
	return sitting{Started: time.Now(), Host: host, Process: os.Getpid(), Program: release.Current(), Device: request.Device, Pieces: request.Pieces}
}

func (r *record) seconds() (sum float64) {
	for _, s := range r.Sittings {
		sum += s.Seconds
	}
	return sum
}

// readRecord gives nil for a folder with no run. One that finished before there were records has only a config.
func readRecord(folder string) (*record, error) {
	var stored record
	if path := filepath.Join(folder, recordFile); exists(folder, recordFile) {
		err := readJSON(path, recordVersion, &stored)
		if err == nil && stored.Kind != recordKind {
			err = ports.BadInput("%q is not Percept's", path)
		}
		if err != nil {
			return nil, fmt.Errorf("%w; it is never overwritten, so choose another folder", err)
		}
		return &stored, nil
	}
	if !Finished(folder) || !exists(folder, configFile) {
		return nil, nil
	}
	text, err := os.ReadFile(filepath.Join(folder, configFile))
	if err == nil {
		stored.Config, err = flatten(text)
	}
	if err != nil {
		return nil, ports.BadInput("cannot read the config of the run in %q: %w", folder, err)
	}
	return &stored, nil
}

// Begin records a resolved config, which may be any value that YAML can hold. If the folder holds a run
// already, it refuses any other config.
func (f *Folder) Begin(resolved any) error {
	given, err := newProposal(resolved)
	if err != nil {
		return err
	}
	f.config = given.text
	if f.finished {
		return given.checkAgainst(f.Path())
	}
	return f.lock.InTurn(func() error {
		if err := given.checkAgainst(f.Path()); err != nil {
			return err
		}
		stored, err := readRecord(f.Path())
		if err != nil {
			return err
		}
		if stored == nil {
			f.began = true
			err = f.writeRecord(&record{Version: recordVersion, Kind: recordKind, Config: given.settings, Data: map[string]string{}})
		} else {
			f.greet(stored)
		}
		if err != nil || exists(f.Path(), configFile) {
			return err
		}
		return wholefile.WriteBytes(f.place(configFile), given.text)
	})
}

// greet says that a run goes on, and what may make it differ from an unbroken one.
func (f *Folder) greet(stored *record) {
	if f.isAlone() {
		f.request.Say(fmt.Sprintf("resuming the run in %q", f.Path()))
	}
	if len(stored.Sittings) == 0 {
		return
	}
	const consequence = "the run was last computed %s, and goes on %s: its results may differ from an unbroken run's"
	last, now := stored.Sittings[len(stored.Sittings)-1], f.sitting
	if last.Device.Name != now.Device.Name || last.Device.Kernels != now.Device.Kernels {
		f.request.Say(fmt.Sprintf(consequence, "on "+last.Device.String(), "on "+now.Device.String()))
	}
	if last.Program != now.Program {
		f.request.Say(fmt.Sprintf(consequence, "by Percept "+last.Program.String(), "with "+now.Program.String()))
	}
}

// writeRecord brings this sitting up to date in it.
func (f *Folder) writeRecord(r *record) error {
	f.noted, f.sitting.Seconds = time.Now(), time.Since(f.sitting.Started).Seconds()
	r.Sittings = append(slices.DeleteFunc(r.Sittings, func(s sitting) bool {
		return s.Started.Equal(f.sitting.Started) && s.Host == f.sitting.Host && s.Process == f.sitting.Process
	}), f.sitting)
	return writeJSON(f.place(recordFile), r)
}

// amend stores the record if change says so, unless the run has finished.
func (f *Folder) amend(change func(*record) (changed bool, err error)) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	work := func() error {
		stored, err := readRecord(f.Path())
		if stored == nil {
			return cmp.Or(err, fmt.Errorf("%q is missing", f.place(recordFile)))
		}
		if changed, err := change(stored); err != nil || !changed || f.finished {
			return err
		}
		return f.writeRecord(stored)
	}
	if f.finished {
		return work()
	}
	return f.lock.InTurn(work)
}

// noteSitting records this sitting, unless that was done a short while ago.
func (f *Folder) noteSitting(recently time.Duration) error {
	f.mutex.Lock()
	noted := f.noted
	f.mutex.Unlock()
	if time.Since(noted) < recently {
		return nil
	}
	return f.amend(func(*record) (bool, error) { return true, nil })
}

// Pin implements ports.Ledger.
func (f *Folder) Pin(checksums map[string]string) error {
	return f.amend(func(r *record) (bool, error) {
		var changes []string
		for _, name := range slices.Sorted(maps.Keys(checksums)) {
			if old, known := r.Data[name]; known && old != checksums[name] {
				changes = append(changes, fmt.Sprintf("%s: SHA-256 was %.12s, is %.12s", name, old, checksums[name]))
			}
		}
		all := map[string]string{}
		maps.Copy(all, r.Data)
		maps.Copy(all, checksums)
		grew := len(all) > len(r.Data)
		r.Data = all
		return grew, refuse(f.Path(), "other data", changes)
	})
}

// PinPlugins is Pin for plugins. The built-in ones change with the program, which is recorded by itself.
func (f *Folder) PinPlugins(used []ports.PluginRecord) error {
	return f.amend(func(r *record) (bool, error) {
		var changes []string
		before := len(r.Plugins)
		for _, now := range used {
			at := slices.IndexFunc(r.Plugins, func(p ports.PluginRecord) bool { return p.Kind == now.Kind && p.Name == now.Name })
			if at < 0 {
				r.Plugins = append(r.Plugins, now)
			} else if old := r.Plugins[at]; old.SHA256 != now.SHA256 && (!old.BuiltIn || !now.BuiltIn) {
				changes = append(changes, fmt.Sprintf("%s/%s: was version %q with SHA-256 %.12s, is version %q with %.12s",
					now.Kind, now.Name, old.Version, old.SHA256, now.Version, now.SHA256))
			}
		}
		return len(r.Plugins) > before, refuse(f.Path(), "other plugins", changes)
	})
}
