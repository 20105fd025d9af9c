# A model in the scanner: where in it can illusory lines be reconstructed? All of this is simulated, and nothing is downloaded.
# endstop was built to draw illusory contours, so it is a positive control. The area "pixels" reads the picture, and has no illusion.
version: 1
kind: reconstruction
name: demo

simulation:
  network: {weights: endstop-mnist}
  areas: [ends, edges, contours, conv4, pixels]
  # At half of endstop's view, the inducers are 11 pixels apart, as are the lines of the gratings that it reads.
  size: 112
  extent: 0.5
  voxels: 1500
  noise: 0.2
  training: 2500
  repeats: 20

# The decoded network is not the subject. Its one layer is linear, so its true features hold no illusion.
network:
  weights: random
  backbone: {name: vgg11, options: {size: 41, width: 8}}
  mean: [0.47]
layers: [features.0]

decoder:
  options: {alpha: 100, voxels: 20}

generators:
  icnn:
    options: {iterations: 15, rate: 8, momentum: 0.6, pixel_decay: 0, batch: 64}

save: {decoders: false, features: false}
