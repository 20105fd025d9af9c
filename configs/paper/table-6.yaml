# Table 6: every model on MNIST and AG-MNIST. The paper's "baseline" is Group 3 of Table 3.
extends: models.yaml

matrix:
  cases:
    baseline: {backbone.options: {mfp: false, fiam: false, efm: false}, losses.hed.weight: 0}
