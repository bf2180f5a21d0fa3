# Training of the neural detectors.
max_epochs: 200
accelerator: auto # a GPU where there is one
