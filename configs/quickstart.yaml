# A reduced ICPNet on the built-in sample of MNIST. It needs no network, and takes minutes.
version: 1
seed: 3407

data:
  name: mnist-sample

backbone:
  name: icpnet
  options: {width: 16, size: 112, dropout: 0}

losses:
  cross-entropy: {weight: 1}
  hed: {weight: 0.02}

teacher:
  name: outline

training:
  epochs: 1
  batch: 20
  validation: 0.05
  optimizer: {name: adamw, rate: 2e-3, weight_decay: 0.01}
  schedule: {name: one-cycle}

evaluation:
  per_condition: 200
