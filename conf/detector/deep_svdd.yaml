# @package detectors.deep_svdd
_target_: incipient.detectors.one_class.DeepSVDD
band: 1 # 1 for d1, 2 for d2
width: 16 # channels of each convolution
shifts: 4 # starting points that scoring averages over
max_epochs: ${trainer.max_epochs} # 0 leaves the network untrained
batch_size: 128 # at most half the training snapshots
learning_rate: 0.0001
weight_decay: 1.0e-05
accelerator: ${trainer.accelerator}
random_state: ${seed}
transform:
  _target_: incipient.transforms.wavelet.WaveletBands
  wavelet: db8
  bands: [1, 2]
