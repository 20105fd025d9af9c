# All 100 digit trials, each held out once, with the ridge tuned inside each fold's training data.
extends: digits.yaml

training:
  - {brain: "{data}:fmriTrn", features: "{data}:stimTrn", classes: labelTrn}
  - {brain: "{data}:fmriTest", features: "{data}:stimTest", classes: labelTest}
test: []
cross_validation: {folds: 10}

tuning:
  grid: {alpha: [10, 100, 1000, 10000], voxels: [100, 500, 0]}

evaluation:
  shuffles: 3
