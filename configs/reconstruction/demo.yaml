# A model in the scanner: where in it can illusory lines be reconstructed? All of this is simulated, and nothing is downloaded.
# endstop was built to draw illusory contours, so it is a positive control. The area "pixels" reads the picture, and has no illusion.
version: 1
kind: reconstruction
name: demo

simulation:
  network: {weights: endstop-mnist}
  areas: [contours, pixels, edges, ends, conv4]
  # At half of endstop's view, the inducers are 11 pixels apart, as are the lines of the gratings that it reads.
  size: 112
  extent: 0.5
  voxels: 1500
  noise: 0.3
  training: 2000
  repeats: 10

# The decoded network is not the subject. Its one layer is linear, so its true features hold no illusion.
network:
  weights: random
  backbone: {name: vgg11, options: {size: 40, width: 8}}
layers: [features.0]

decoder:
  options: {alpha: 100, voxels: 30}

generators:
  icnn:
    options: {iterations: 30, rate: 4, pixel_decay: 0, batch: 64}

save: {decoders: false, features: false}
