# The study of Cheng et al. (2023), from brain data to its Figures 2 to 4.
# Add --set data.path=FOLDER: the folder "data" of github.com/KamitaniLab/IllusionReconstruction, after its downloads.
# This config has been run only on simulated files of that layout, and never on the archive or its checkpoint.
version: 1
kind: reconstruction
extends: ../decoding/illusion-paper.yaml

generators:
  gan:
    checkpoint: "{data}/../generator/GAN/generator.pt"

# The authors' folders say fc6 for the features after the ReLU, and their deviations say relu6.
rescale:
  file: "{data}/../generator/GAN/estimated_cnn_feat_std_bvlc_reference_caffenet_ImgSize_227x227_chwise_dof1.mat"
  names: [relu6]

save: {decoders: false}
