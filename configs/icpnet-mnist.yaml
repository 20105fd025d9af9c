# The recipe of the ICPNet paper, with two exceptions, which the report states:
# - The paper's edge teacher, LVP-Net, has no public weights that we could find, so outlines stand in.
# - The epoch is chosen on held-out training digits. The authors trained on all 60,000 and chose on
#   the test set; to do that, add --set training.select=test.
# It is a long job on a CPU: run `percept check` first.
version: 1
seed: 3407

data:
  name: mnist

# Its defaults are the paper's: width 64, size 224 and dropout 0.2.
backbone:
  name: icpnet

losses:
  cross-entropy: {weight: 1}
  hed:
    weight: 0.01
    options: {eta: 0.2, balance: 1}

teacher:
  name: outline

training:
  epochs: 100
  batch: 40
  flip: true
  select: validation
  validation: 0.05
  optimizer: {name: sgd, rate: 1e-3, momentum: 0.9, weight_decay: 1e-3}
  schedule: {name: step, milestones: [20, 50, 80], factor: 0.1}
