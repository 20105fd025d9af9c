# Simulated scans, from bench/scans_fixture.py.
bids: .
rois:
  V1: v1.nii.gz
  HVC: {file: atlas.nii, values: [2, 3]}
