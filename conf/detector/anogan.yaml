# @package detectors.anogan
_target_: incipient.detectors.adversarial.AnoGAN
band: 1 # 1 for d1, 2 for d2
search_steps: 8
feature_weight: 0.1 # share of the discriminator's features in the score
width: 8 # channels of each convolution
shifts: 1 # starting points that scoring averages over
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
