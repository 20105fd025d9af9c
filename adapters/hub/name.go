package hub

import (
	"os"
	"regexp"
	"strings"
)

// Prefix marks a model's name, where a file's might stand.
const Prefix = "hf:"

// word is one part of a name. It cannot lead out of a folder.
const word = `[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}`

var (
	namePattern   = regexp.MustCompile(`^(` + word + `)/(` + word + `)(?:@(` + word + `))?$`)
	filePattern   = regexp.MustCompile(`(?i)\.(safetensors|pth|pt|bin|ckpt|tar)$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// IsName tells a model on the hub from a file. A name has the Prefix, so that a mistyped path never
// goes to the network. Only timm/NAME needs none, where there is no folder timm for it to be a path into.
func IsName(text string) bool {
	if strings.HasPrefix(text, Prefix) {
		return true
	}
	_, err := os.Lstat("timm")
	return strings.HasPrefix(text, "timm/") && CouldBeName(text) && os.IsNotExist(err)
}

// CouldBeName reports whether text is OWNER/NAME, and does not end as a file of weights does.
func CouldBeName(text string) bool {
	return namePattern.MatchString(text) && !filePattern.MatchString(text)
}
