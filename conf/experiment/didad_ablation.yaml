# @package _global_
# DIDAD with one part taken away at a time: an input, the pool, the min-max loss, the training.
defaults:
  - override /detector: didad

experiment:
  name: didad_ablation

hydra:
  sweeper:
    params:
      detectors.didad: "{},{inputs:d1},{inputs:d2},{balance_ratio:0},{loss:sum},{max_epochs:0}"
      seed: 0,1,2
