# Table 4: ICPNet on gratings from which lines are deleted at random.
# To train nothing, add --set weights=runs/table-6/icpnet/weights.safetensors
extends: icpnet.yaml

evaluation:
  intervals: [6]
  deleted: {interval: 6, shares: [0, 0.1, 0.2, 0.4, 0.8]}
