# The decoders of Cheng et al. (2023), "Reconstructing visual illusory experiences from human brain activity".
# Add --set data.path=FOLDER: the folder "data" of github.com/KamitaniLab/IllusionReconstruction, after its downloads.
# This config has been run only on simulated files of that layout.
version: 1
kind: decoding

data:
  credit: The data's layout is that of Cheng et al. (2023), github.com/KamitaniLab/IllusionReconstruction.

subjects: [S1, S2, S3, S4, S5, S6, S7]

training:
  - brain: "{data}/fmri/train/{subject}_ImageNetTraining.h5"
    first: 6000
    features: "{data}/stimulus_feature/train/ImageNetTraining/caffe/bvlc_reference_caffenet/{layer}"
    except: [S6]
  - brain: "{data}/fmri/train/{subject}_ImageNetTraining.h5"
    first: 6000
    features: "{data}/stimulus_feature/train/ImageNetTraining_S6/caffe/bvlc_reference_caffenet/{layer}"
    only: [S6]
  - brain: "{data}/fmri/train/{subject}_FMD.h5"
    first: 5000
    features: "{data}/stimulus_feature/train/FMD/caffe/bvlc_reference_caffenet/{layer}"
  - brain: "{data}/fmri/train/{subject}_MSCOCO.h5"
    first: 5000
    features: "{data}/stimulus_feature/train/MSCOCO/caffe/bvlc_reference_caffenet/{layer}"

test:
  brain: "{data}/fmri/test/{subject}_Illusion.h5"
  features: "{data}/stimulus_feature/test/illusion/caffe/bvlc_reference_caffenet/{layer}"

areas:
  - {name: VC, select: ROI_VC}
  - {name: V1, select: ROI_V1}
  - {name: V2, select: ROI_V2}
  - {name: V3, select: ROI_V3}
  - {name: V4, select: ROI_hV4}
  - {name: LOC, select: ROI_LOC}
  - {name: FFA, select: ROI_FFA}
  - {name: PPA, select: ROI_PPA}

layers: [fc6]

decoder:
  name: ridge
  options: {alpha: 100, voxels: 500}

evaluation:
  # The test runs also show natural images, whose features the archive may not hold.
  allow_unscored: true
