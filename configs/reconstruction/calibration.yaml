# Can the analysis tell truth from falsehood? 100 simulated subjects differ only in their noise, and each has a decoder of its own.
# As it stands they see the stimuli, and have no illusion. With --set simulation.sees=positive they see real lines and surfaces in the illusions.
version: 1
kind: reconstruction
seed: 1

simulation:
  areas: [pixels]
  subjects: 100
  size: 33
  voxels: 3267
  field: 0
  noise: 0.2
  training: 300
  scenes: 8
  repeats: 5
  # The 11 illusions, and the controls of those in colour.
  stimuli: [abuttingLine001, abuttingLine003, abuttingLine005, abuttingLine007, abuttingLine009, abuttingLine011,
    fillingin001, fillingin002, fillingin004, fillingin005, fillingin007, fillingin008, fillingin010, fillingin011, neonVarinImg001, neonVarinImg002]

network:
  weights: random
  backbone: {name: vgg11, options: {size: 33, width: 8}}
  mean: [0.47]
layers: [features.0]

decoder:
  options: {alpha: 10, voxels: 12}

generators:
  icnn:
    options: {iterations: 12, rate: 8, momentum: 0.6, pixel_decay: 0, batch: 96}

tests: {permutations: 999}
save: {decoders: false, features: false}
keep_pictures: false
