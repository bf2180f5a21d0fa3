# The pipeline's settings. `incipient run` and `dvc exp run` compose them; params.yaml is the result.
defaults:
  - monitor
  - dataset: simulated
  - detector: [didad, deep_adkpca, rms, fault_lines]
  - _self_
  - experiment: null
  - override hydra/launcher: joblib # for sweeps; `basic` runs them one job at a time
  - override hydra/hydra_logging: none
  - override hydra/job_logging: none

plot_format: png # or pdf, svg

# DVC reruns the pipeline when anything here changes: your own recordings, if the dataset has a path.
recordings: ${oc.select:dataset.path,src/incipient/datasets}

experiment:
  name: sweep
  job: incipient.pipeline.stages.train_and_evaluate
  summary: incipient.pipeline.summary.compare
  plot: [auc_held_out, first_warning, false_warnings] # metrics drawn against the swept value
  table: [auc, auc_held_out, onset, first_warning, false_warnings, lead_time, right]

hydra:
  output_subdir: null
  run:
    dir: outputs/runs/${now:%Y%m%d-%H%M%S-%f}
  sweep:
    dir: outputs/sweeps/${experiment.name}/${now:%Y%m%d-%H%M%S-%f}
    subdir: jobs/${hydra.job.num}
