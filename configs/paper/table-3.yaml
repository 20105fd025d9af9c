# Table 3: the six groups of Table 2, each of which adds a module to the one before.
extends: icpnet.yaml

matrix:
  cases:
    group-1: {backbone.options: {rf_size: false, feedback: false, mfp: false, fiam: false, efm: false}, losses.hed.weight: 0}
    group-2: {backbone.options: {feedback: false, mfp: false, fiam: false, efm: false}, losses.hed.weight: 0}
    group-3: {backbone.options: {mfp: false, fiam: false, efm: false}, losses.hed.weight: 0}
    group-4: {backbone.options: {fiam: false, efm: false}, losses.hed.weight: 0}
    group-5: {backbone.options: {efm: false}, losses.hed.weight: 0}
    group-6: {}
