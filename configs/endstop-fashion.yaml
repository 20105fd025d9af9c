# Makes the weights that ship as endstop-fashion, from plain pictures alone, and scores them.
extends: endstop-mnist.yaml

data: {name: fashion-mnist}
training: {epochs: 8}
