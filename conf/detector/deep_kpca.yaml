# @package detectors.deep_kpca
# Deep, on single samples, with a fixed window.
defaults:
  - _kpca@_here_
  - _self_

window_length: 1
adaptive: false
