// Package weightsfile stores trained models as safetensors files, which hold data and never code,
// and makes models of those files, of other programs' checkpoints and of Hugging Face's.
package weightsfile

// Version is that of the metadata. It rises when an older program would misread a file.
const Version = 1

// The keys of the metadata. Safetensors allows only strings there, so options, input and classes are JSON.
const (
	keyVersion  = "percept.version"
	keyBackbone = "percept.backbone"
	keyOptions  = "percept.options"
	keyInput    = "percept.input"
	keyClasses  = "percept.classes"
)
