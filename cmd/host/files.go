package main

import "github.com/percept-vision/percept/adapters/brainfiles"

func (h *host) files() brainfiles.Files {
	return brainfiles.Files{Progress: h.lab.Progress, Warn: func(sentence string) { h.logger.Warn(sentence) }}
}
