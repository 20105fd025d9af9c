version: 1
kind: classification
name: old
seed: 5
device: auto
precision: float32
data:
  name: mnist-sample
  folder: ""
  train_limit: 60
  test_limit: 20
  mean: [0.1307]
  deviation: [0.3081]
backbone:
  name: icpnet
  options:
    dropout: 0.2
    size: 32
    width: 8
losses:
  cross-entropy:
    weight: 1
    options: {}
  hed:
    weight: 0.02
    options:
      balance: 1
      eta: 0.2
teacher:
  name: outline
  options:
    floor: 0.15
training:
  epochs: 1
  batch: 30
  flip: false
  optimizer:
    name: adamw
    rate: 0.001
    momentum: 0.9
    weight_decay: 0
    beta2: 0.999
    epsilon: 1e-08
  schedule:
    name: constant
    milestones: []
    factor: 0.1
    final_rate: 0
    warmup: 0.3
  select: validation
  validation: 0.1
evaluation:
  gratings: true
  per_condition: 4
