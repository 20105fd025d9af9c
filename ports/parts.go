package ports

import "io"

// Parts keeps the finished parts of long work, so that it can go on after a stop. A key is any text,
// in which slashes make groups. It is safe for concurrent use.
type Parts interface {
	// Load calls read with what was stored under a key, if anything was.
	Load(key string, read func(io.Reader) error) (found bool, err error)
	// Store replaces a part, whole or not at all. Once it has returned, the part outlasts a power cut.
	Store(key string, write func(io.Writer) error) error
	// Forget removes a part, and the group of that name.
	Forget(key string) error
	// Due reports whether it is time to store work that is still under way.
	Due() bool
}

// Ledger holds a run to the inputs that it began with.
type Ledger interface {
	// Pin records SHA-256 sums by the names of their data. One that has changed is bad input.
	Pin(checksums map[string]string) error
}

// Scalars keeps curves that can be watched while they grow.
type Scalars interface {
	// AddScalars appends to a series, whose steps rise. It takes the place of what an earlier process
	// stored from this step on.
	AddScalars(series string, step int, values map[string]float64) error
}

// Workspace is where a command whose outcome lies elsewhere keeps its work until it has finished.
type Workspace interface {
	Parts
	Ledger
	Scalars
	Room
	// Begin comes first. It records the settings, or refuses them if there is work that had others.
	Begin(settings any) error
}
