# Handwritten sixes and nines, decoded pixel by pixel from real fMRI with the illusion paper's ridge.
version: 1
kind: decoding

# The file is downloaded once. To use a copy, add --set data.path=FILE.
data:
  url: https://raw.githubusercontent.com/ChangdeDu/DGMM/684daf6eb531cfc812bfadf72e07563295264ea2/digit69_28x28.mat
  sha256: 44513e09ad2398566aedd550088b817a3c0bf9cd7873f87078ecd7fdf170b22d
  credit: The fMRI data is by van Gerven, de Lange and Heskes (2010), in the copy at github.com/ChangdeDu/DGMM.

training: {brain: "{data}:fmriTrn", features: "{data}:stimTrn", classes: labelTrn}
test: {brain: "{data}:fmriTest", features: "{data}:stimTest", classes: labelTest}

layers:
  - {name: pixels, picture: [28, 28], column_major: true}

decoder:
  name: ridge
  options: {alpha: 100, voxels: 500}

evaluation:
  shuffles: 10
