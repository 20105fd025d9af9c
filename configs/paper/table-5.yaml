# Table 5: the weight γ of the edge loss.
extends: icpnet.yaml

matrix:
  losses.hed.weight: [0.004, 0.008, 0.01, 0.02, 0.04]
