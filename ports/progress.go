package ports

// Progress shows how far long work has come.
type Progress interface {
	// Start begins a task of so many pictures. Tasks do not overlap.
	Start(title string, total int) Task
}

// Counter is a Progress that can word its counts as other things than pictures.
type Counter interface {
	Counting(things string) Progress
}

// Counting gives a Progress whose tasks count other things, such as "units".
func Counting(progress Progress, things string) Progress {
	if counter, ok := progress.(Counter); ok {
		return counter.Counting(things)
	}
	return progress
}

// Task is one piece of work under way.
type Task interface {
	Advance(pictures int)
	// Status replaces the words that follow the title.
	Status(text string)
	// End is called once, whether or not the work is complete.
	End()
}

// Silent is a Progress that shows nothing.
type Silent struct{}

// Start implements Progress.
func (Silent) Start(string, int) Task { return Silent{} }

// Advance implements Task.
func (Silent) Advance(int) {}

// Status implements Task.
func (Silent) Status(string) {}

// End implements Task.
func (Silent) End() {}
