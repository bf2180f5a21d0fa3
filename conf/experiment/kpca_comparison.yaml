# @package _global_
# The Deep ADKPCA paper's figures 8 and 12, with the false-alarm rate that they leave out.
defaults:
  - _points

experiment:
  name: kpca_comparison

hydra:
  sweeper:
    params:
      detector: kpca,dkpca,adkpca,deep_pca,deep_kpca,deep_dkpca,deep_adkpca
