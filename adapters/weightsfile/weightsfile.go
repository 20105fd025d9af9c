// Package weightsfile stores trained models as safetensors files, which hold data and never code.
package weightsfile

// Version is that of the metadata. It rises when an older program would misread a file.
const Version = 1

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 16 << 30

// The keys of the metadata. Safetensors allows only strings there, so options, input and classes are JSON.
const (
	keyVersion  = "percept.version"
	keyBackbone = "percept.backbone"
	keyOptions  = "percept.options"
	keyInput    = "percept.input"
	keyClasses  = "percept.classes"
)
