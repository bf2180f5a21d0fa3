# @package _global_
# Real runs, planted defects and harmless changes. Margins are over the first detector.
experiment:
  name: benchmark
  job: incipient.pipeline.benchmark.job
  summary: incipient.pipeline.benchmark.summary
  seeds: [2027, 2028, 2029] # of the planted defects; no setting was tuned on these
  runs: # null takes the one run that `dataset=` chooses
    - {_target_: incipient.datasets.ims.IMS, test: 2, channel: 1}
    - {_target_: incipient.datasets.ims.IMS, test: 2, channel: 2}
    - {_target_: incipient.datasets.femto.FEMTO, run: Bearing1_1}
    - {_target_: incipient.datasets.femto.FEMTO, run: Bearing1_2}
    - {_target_: incipient.datasets.femto.FEMTO, run: Bearing2_1}
    - {_target_: incipient.datasets.femto.FEMTO, run: Bearing2_2}
    - {_target_: incipient.datasets.femto.FEMTO, run: Bearing3_1}
    - {_target_: incipient.datasets.femto.FEMTO, run: Bearing3_2}
    - {_target_: incipient.datasets.xjtu.XJTU, run: Bearing1_1}
  # These detectors also run with the sample rate alone, on simulated healthy snapshots, and with
  # each listed setting chosen anew with one run left out.
  studied:
    fault_lines:
      level_rise: [1.5, 2.0, 2.5, 3.0, 3.4, 4.0, 4.5, 5.0]
      line_growth: [1.0, 1.5, 2.0, 3.0, 4.0]
      alarm.false_alarm_rate: [1.0e-6, 1.0e-5, 1.0e-4, 1.0e-3, 1.0e-2]
  healthy_snapshots: 100000

hydra:
  sweeper:
    params:
      detector: fault_lines,didad,deep_adkpca,rms,kurtosis,envelope,kurtogram,envelope_cusum,isolation_forest,lof,mahalanobis
