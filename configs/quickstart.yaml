# A reduced ICPNet on the built-in sample of MNIST, beside endstop. It needs no network, and takes minutes.
version: 1
seed: 3407

data:
  name: mnist-sample

backbone:
  name: icpnet
  options: {width: 16, size: 112, dropout: 0}

losses:
  cross-entropy: {weight: 1}
  hed: {weight: 0.005}

teacher:
  name: outline

training:
  epochs: 1
  batch: 16
  validation: 0.02
  optimizer: {name: adamw, rate: 2e-3, beta2: 0.95, weight_decay: 0.01}
  schedule: {name: one-cycle, warmup: 0.1}

evaluation:
  per_condition: 200

report:
  beside: [endstop-mnist]
