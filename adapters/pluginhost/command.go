package pluginhost

// command gives the words that run a plugin's file.
func command(path string) ([]string, error) { return []string{path}, nil }
