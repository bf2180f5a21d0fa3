# @package detectors.deep_adkpca
# Deep, adaptive, dynamic kernel PCA: the paper's method.
defaults:
  - _kpca@_here_
  - _self_
