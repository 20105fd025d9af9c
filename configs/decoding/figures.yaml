# Ten figures of 10 × 10 patches, shown eight times each and decoded from V1. Each is held out in turn.
version: 1
kind: decoding

# The file is downloaded once. To use a copy, add --set data.path=FILE.
data:
  url: https://raw.githubusercontent.com/KamitaniLab/VBCCA/357a0948bddb96834cf564745233ec4d19356afc/sample/data/V1_mean_figure.mat
  sha256: a65908b290870694af100b51c6c143c0217146494350a5b8219eb1b2ed137788
  credit: The fMRI data is by Miyawaki et al. (2008), in the copy at github.com/KamitaniLab/VBCCA.

# Samples are columns, and have no labels: trials with equal pixels count as one stimulus.
training: {brain: "{data}:R2.T", features: "{data}:I2.T"}
cross_validation: {folds: 10}

layers:
  - {name: pixels, picture: [10, 10], column_major: true}

decoder:
  name: ridge
  options: {alpha: 100, voxels: 500}

evaluation:
  shuffles: 10
