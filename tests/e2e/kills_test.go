package e2e

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// aim places some kills, each at a random time within a while after a file is written.
type aim struct {
	kills int
	// after is a pattern of paths from the desk. With none, the while begins with the process.
	after  string
	within time.Duration
}

// killAndResume kills a command outright as each aim says, and then lets it finish. After each kill it calls
// fell with the command's standard error. A command that finishes before its kill ends the series.
func (d desk) killAndResume(arguments string, seed uint64, aims []aim, fell func(said string)) (kills int) {
	d.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	for _, aim := range aims {
		for range aim.kills {
			l, ended := d.startUntil(arguments, aim.after)
			select {
			case <-ended:
			case <-time.After(time.Duration(random.Int64N(int64(aim.within) + 1))):
				_ = l.Process.Kill()
				<-ended
			}
			if l.ProcessState.Success() {
				return kills
			}
			if strings.Contains(l.stderr.String(), "percept: ") || strings.Contains(l.stderr.String(), "goroutine ") {
				d.Fatalf("after %d kills, %s failed:\n%s", kills, arguments, &l.stderr)
			}
			kills++
			fell(l.stderr.String())
		}
	}
	d.run(arguments)
	return kills
}

// startUntil returns once the command has written a file that matches a pattern, or has ended.
func (d desk) startUntil(arguments, pattern string) (*launch, <-chan struct{}) {
	before := d.writeTimes(pattern)
	l, ended := d.start(arguments), make(chan struct{})
	go func() {
		defer close(ended)
		_ = l.Wait()
	}()
	for pattern != "" {
		for path, written := range d.writeTimes(pattern) {
			if !written.Equal(before[path]) {
				return l, ended
			}
		}
		select {
		case <-ended:
			return l, ended
		case <-time.After(time.Millisecond):
		}
	}
	return l, ended
}

func (d desk) writeTimes(pattern string) map[string]time.Time {
	times := map[string]time.Time{}
	paths, _ := filepath.Glob(d.path(pattern))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			times[path] = info.ModTime()
		}
	}
	return times
}

// files has the content of all that lies below a folder, by its path from there.
func (d desk) files(folder string) map[string]string {
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(d.path(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if files[name] = ""; err == nil && !entry.IsDir() {
			files[name] = d.read(folder + "/" + name)
		}
		return err
	}); err != nil {
		d.Fatal(err)
	}
	return files
}

// sameFiles expects two folders to have the same names and bytes, but for the files that hold times.
// Events have a time of fixed length, so one that was doubled or lost shows in their file's.
func (d desk) sameFiles(one, other string) {
	d.Helper()
	want, got := d.files(one), d.files(other)
	if wanted, names := slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got)); !slices.Equal(wanted, names) {
		d.Fatalf("%s holds %q, and %s holds %q", one, wanted, other, names)
	}
	for name, content := range want {
		switch base := filepath.Base(name); {
		case content == got[name], base == "run.json", base == "timings.json":
		case strings.Contains(base, "tfevents") && len(content) == len(got[name]):
		default:
			d.Errorf("%s differs between %s and %s", name, one, other)
		}
	}
}
