# @package _global_
# How much of each of DIDAD's batches should come from the experience pool? The paper says 0.2.
defaults:
  - override /detector: didad

experiment:
  name: balance_ratio

hydra:
  sweeper:
    params:
      detectors.didad.balance_ratio: 0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9
      seed: 0,1,2
