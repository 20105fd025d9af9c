# The seven baselines and ICPNet, each with its own optimiser, which Tables 6 and 7 share.
extends: icpnet.yaml

matrix:
  cases:
    vgg16: {backbone.name: vgg16, losses.hed.weight: 0, training.optimizer.rate: 1e-2}
    resnet18: {backbone.name: resnet18, losses.hed.weight: 0, training.optimizer.rate: 1e-2}
    resnet101: {backbone.name: resnet101, losses.hed.weight: 0, training.optimizer.rate: 1e-2}
    vit_l_16: {backbone.name: vit_l_16, losses.hed.weight: 0, training.optimizer.rate: 1e-2}
    swin_b: {backbone.name: swin_b, losses.hed.weight: 0, training.optimizer.rate: 1e-2}
    convnext_base:
      backbone.name: convnext_base
      losses.hed.weight: 0
      training:
        optimizer: {name: adamw, rate: 1e-3}
        schedule: {name: cosine, final_rate: 1e-6, milestones: []}
    mambaout_base:
      backbone.name: mambaout_base
      losses.hed.weight: 0
      training:
        batch: 60
        optimizer: {name: adamw, rate: 4e-4}
        schedule: {name: cosine, final_rate: 4e-7, milestones: []}
    icpnet: {}
