# @package _global_
# Deep ADKPCA's L, the samples in one point, at three sizes of the moving window of points.
defaults:
  - _points
  - override /detector: deep_adkpca

experiment:
  name: window_length

hydra:
  sweeper:
    params:
      detectors.deep_adkpca.window_length: 1,2,3,5,8
      detectors.deep_adkpca.n_reference: 128,256,512
