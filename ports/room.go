package ports

// Needs are the bytes that some work takes, as far as they can be known before it.
type Needs struct {
	MemoryBytes int64 `json:"memory_bytes"`
	// Results stay in the work's folder. Resuming lies there too, until the work is finished.
	Results  int64 `json:"results_bytes"`
	Resuming int64 `json:"resuming_bytes"`
	// Temporary is in the system's folder for temporary files.
	Temporary int64 `json:"temporary_bytes"`
}

// Then gives the needs of two pieces of work, one after the other.
func (n Needs) Then(next Needs) Needs {
	return Needs{max(n.MemoryBytes, next.MemoryBytes), n.Results + next.Results, max(n.Resuming, next.Resuming), max(n.Temporary, next.Temporary)}
}

// Needed serves whatever embeds Needs.
func (n Needs) Needed() Needs { return n }

// Room is the machine, and the folder in which some work is to be done.
type Room interface {
	// Afford refuses needs that cannot be met, as bad input that is also a Shortage.
	Afford(needs Needs) error
}

// Shortage is an error that more memory or disk would put right.
type Shortage struct{ Err error }

func (s Shortage) Error() string { return s.Err.Error() }
func (s Shortage) Unwrap() error { return s.Err }
