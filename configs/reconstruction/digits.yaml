# Handwritten sixes and nines, reconstructed from real fMRI through a network and generators that
# this run trains on all ten classes of MNIST, without the 100 stimuli. See docs/results.md.
extends: ../decoding/digits.yaml
kind: reconstruction

training: [{brain: "{data}:fmriTrn", images: "{data}:stimTrn", classes: labelTrn}]
test: [{brain: "{data}:fmriTest", images: "{data}:stimTest", classes: labelTest}]
column_major: true

network:
  weights: random
  backbone: {name: resnet18, options: {size: 28, width: 16, blocks: 1}}
# MNIST is downloaded once. To use a copy, add --set network_training.folder=FOLDER.
network_training: {data: mnist}
layers: [{name: layer1}, {name: layer2}, {name: layer3}]

generators:
  gan-layer1:
    name: gan
    layers: [layer1]
    training: {data: network}
    options: {size: 28, channels: 1, width: 6, steps: 1000, rate: 2e-3, feature_loss: 0.01, adversarial_loss: 0.001, feature_noise: 1}
  gan-layer2:
    name: gan
    layers: [layer2]
    training: {data: network}
    options: {size: 28, channels: 1, width: 6, steps: 1000, rate: 2e-3, feature_loss: 0.01, adversarial_loss: 0.001, feature_noise: 1}
  gan-layer3:
    name: gan
    layers: [layer3]
    training: {data: network}
    options: {size: 28, channels: 1, width: 6, steps: 1000, rate: 2e-3, feature_loss: 0.01, adversarial_loss: 0.001, feature_noise: 1}
  gan-layer2-noise0:
    name: gan
    layers: [layer2]
    training: {data: network}
    options: {size: 28, channels: 1, width: 6, steps: 1000, rate: 2e-3, feature_loss: 0.01, adversarial_loss: 0.001, feature_noise: 0}
  gan-layer2-noise2:
    name: gan
    layers: [layer2]
    training: {data: network}
    options: {size: 28, channels: 1, width: 6, steps: 1000, rate: 2e-3, feature_loss: 0.01, adversarial_loss: 0.001, feature_noise: 2}
  diffusion:
    name: diffusion
    layers: [layer2]
    training: {data: network}
    options: {size: 28, channels: 1, width: 16, levels: 3, blocks: 1, attention: 0, dropout: 0, predicts: velocity,
      steps: 1500, batch: 8, rate: 2e-3, sampler: ddim, sampling_steps: 10}
  icnn:
    name: icnn
    layers: [layer1, layer2]
    prior: gan-layer2
    # Not warm, so that the picture is the search's own and not the prior's.
    options: {warm: false, iterations: 20, rate: 0.2, momentum: 0.7}

likeness:
  # Ridge on pixels tries all of these, and every setting that a generator tries.
  decoder: {alpha: [30, 100, 300, 1000], voxels: [20, 50, 150, 0]}
  candidates:
    - {generator: gan-layer1, decoder: {alpha: [100, 300], voxels: [150, 500]}, rescale: [none, mean]}
    - {generator: gan-layer2, decoder: {alpha: [100, 300], voxels: [150, 500]}, rescale: [none, mean]}
    - {generator: gan-layer3, decoder: {alpha: [100, 300], voxels: [150, 500]}, rescale: [none, mean]}
    - {generator: gan-layer2-noise0, decoder: {alpha: [100, 300], voxels: [150, 500]}, rescale: [none, mean]}
    - {generator: gan-layer2-noise2, decoder: {alpha: [100, 300], voxels: [150, 500]}, rescale: [none, mean]}
    # A picture of these two costs some fifty of a gan's.
    - {generator: diffusion, decoder: {alpha: [100], voxels: [500]}, rescale: [none, mean], options: {sampling_steps: [2, 5]}}
    - {generator: icnn, decoder: {alpha: [100, 300], voxels: [500]}, rescale: [none, mean]}
  published: {name: DGMM (Du et al. 2017), correlation: 0.803}
