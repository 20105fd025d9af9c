# Figure 9: ICPNet's edge maps and every model's Grad-CAM on AG-MNIST.
# To train nothing, add --set 'weights=runs/table-6/{run}/weights.safetensors'
extends: table-6.yaml

# The figure needs no scores, and Table 6 has them in full.
evaluation: {per_condition: 100}
