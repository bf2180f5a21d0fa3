# @package _global_
# The DIDAD paper's tables 3 and 4. Each network beside it runs on d1 and on d2.
experiment:
  name: didad_comparison
  plot: [auc, onset, false_warnings]

hydra:
  sweeper:
    params:
      detector: didad,deep_svdd,anogan,ocnn,rms,kurtosis,rms_d1,rms_d2
      detectors.deep_svdd.band: 1,2
      detectors.anogan.band: 1,2
      detectors.ocnn.band: 1,2
      seed: 0,1,2
