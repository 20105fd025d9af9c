// Package release tells which build of Percept this is.
package release

import (
	"runtime"
	"runtime/debug"
)

// stamped is set by tools/release, through the linker.
var stamped string

// Build identifies a program.
type Build struct {
	// Version is a tag such as v1.2.0, or Go's pseudo-version, which ends in the commit and, if there
	// were other changes, in +dirty. It is "devel" where the build knew no commit.
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// Current describes the running program.
func Current() Build {
	return Build{Version: version(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
}

func version() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func (b Build) String() string { return b.Version + " (" + b.Go + ", " + b.Platform + ")" }
