# Makes the weights that ship as endstop-mnist, and scores them. It trains on no gratings.
version: 1
seed: 3407

data:
  name: mnist

backbone:
  name: endstop

training:
  epochs: 5
  batch: 64
  select: last
  optimizer: {name: adamw, rate: 4e-3, beta2: 0.99, weight_decay: 0.05}
  schedule: {name: one-cycle, warmup: 0.2}

evaluation:
  controls: true
