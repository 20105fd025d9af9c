# Figure 8: ICPNet on gratings in which each gap is 10 or 12 pixels at random. A share is the
# probability of 10. The paper's text gives only 0.7, so the others are our choice.
# To train nothing, add --set weights=runs/table-6/icpnet/weights.safetensors
extends: icpnet.yaml

evaluation:
  intervals: [10, 12]
  mixed: {intervals: [10, 12], shares: [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]}
