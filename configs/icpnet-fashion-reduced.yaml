# A reduced ICPNet beside endstop, on the same gratings of Fashion-MNIST at the published size.
extends: quickstart.yaml

data: {name: fashion-mnist, train_limit: 10000}
backbone:
  options: {size: 224}

evaluation: {per_condition: 500}
report: {beside: [endstop-fashion]}
