# Table 7: every model on Fashion-MNIST and AG-Fashion-MNIST. The masks are Otsu's, so the gratings
# are not the authors' 8,916. To use theirs, set evaluation.grating_folder.
extends: models.yaml

data: {name: fashion-mnist}
