# The quick start's reduced ICPNet with three seeds, each scored at every offset of the gratings.
extends: quickstart.yaml

evaluation: {control_parts: [offsets]}
report: {beside: []}

matrix:
  seed: [1, 2, 3]
