# @package _global_
# Does splitting the kernel space more often find more? Depth 0 is ADKPCA.
defaults:
  - _points
  - override /detector: deep_adkpca

experiment:
  name: depth

hydra:
  sweeper:
    params:
      detectors.deep_adkpca.depth: 0,1,2,3,4
