# Makes the weights that ship as endstop-fashion, and scores them. It trains on no gratings.
extends: endstop-mnist.yaml

data: {name: fashion-mnist}
training: {epochs: 8}
