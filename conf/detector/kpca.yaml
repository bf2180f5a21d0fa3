# @package detectors.kpca
# Plain kernel PCA on single samples.
defaults:
  - _kpca@_here_
  - _self_

window_length: 1
depth: 0
adaptive: false
