package ports

// Workspace is where a command whose outcome lies elsewhere keeps its work until it has finished.
type Workspace interface {
	Parts
	Ledger
	Scalars
	Room
	// Begin comes first. It records the settings, or refuses them if there is work that had others.
	Begin(settings any) error
}
