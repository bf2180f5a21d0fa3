# @package detectors.didad
_target_: incipient.detectors.didad.DIDAD
inputs: both # or d1 or d2 alone
loss: minmax # or sum
balance_ratio: 0.2 # share of each batch from the experience pool; 0 for no pool
pool_capacity: 128
pool_rule: std # or variance, as the paper prints its eq. 10
output: S # or S1 to S4
width: 16 # channels of each convolution, and features of each output
shifts: 4 # starting points that scoring averages over
max_epochs: ${trainer.max_epochs} # 0 leaves the network untrained
batch_size: 128 # at most half the training snapshots
learning_rate: 0.001
weight_decay: 1.0e-05
accelerator: ${trainer.accelerator}
random_state: ${seed}
transform:
  _target_: incipient.transforms.wavelet.WaveletBands
  wavelet: db8
  bands: [1, 2]
