package ports

// Progress shows how far long work has come.
type Progress interface {
	// Start begins a task of so many pictures. Tasks do not overlap.
	Start(title string, total int) Task
}

// Task is one piece of work under way.
type Task interface {
	Advance(pictures int)
	// Status replaces the words that follow the title.
	Status(text string)
	// End is called once, whether or not the work is complete.
	End()
}
