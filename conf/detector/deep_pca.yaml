# @package detectors.deep_pca
# The tree of subspaces on linear PCA of single samples.
defaults:
  - _kpca@_here_
  - _self_

kernel: linear
window_length: 1
adaptive: false
