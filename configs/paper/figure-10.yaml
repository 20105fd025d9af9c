# Figure 10: ICPNet's edge maps and every model's Grad-CAM on AG-Fashion-MNIST.
# To train nothing, add --set 'weights=runs/table-7/{run}/weights.safetensors'
extends: table-7.yaml

# The figure needs no scores, and Table 7 has them in full.
evaluation: {per_condition: 100}
