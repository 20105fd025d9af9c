# Figure 7: Grad-CAM of ICPNet without and with its edge module, before the first stage and after the last.
# To train nothing, add --set 'weights=runs/table-3/{run}/weights.safetensors'
extends: icpnet.yaml

# The figure needs no scores, and Table 3 has them in full.
evaluation: {per_condition: 100}
report: {gradcam: [ini, cls]}

matrix:
  cases:
    group-5: {backbone.options: {efm: false}, losses.hed.weight: 0}
    group-6: {}
