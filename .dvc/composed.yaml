trainer:
  max_epochs: 200
  accelerator: auto
seed: 0
alarm:
  false_alarm_rate: 0.0001
  persistence: 3
  release: 10
dataset:
  _target_: incipient.datasets.simulated.Simulated
  snapshots: 240
  healthy: 100
  onset: 150
  part: outer race
  length: 8192
  rate: 20480
  rpm: 1800
  bearing: '6205'
  onset_db: -20
  final_db: 6
  seed: 0
detectors:
  didad:
    _target_: incipient.detectors.didad.DIDAD
    inputs: both
    loss: minmax
    balance_ratio: 0.2
    pool_capacity: 128
    output: S
    width: 16
    max_epochs: 200
    batch_size: 128
    learning_rate: 0.001
    weight_decay: 1.0e-05
    accelerator: auto
    random_state: 0
    transform:
      _target_: incipient.transforms.wavelet.WaveletBands
      wavelet: db8
      bands:
      - 1
      - 2
  rms:
    _target_: incipient.detectors.indicator.Indicator
    transform:
      _target_: incipient.transforms.indicators.RMS
plot_format: png
recordings: src/incipient/datasets
experiment:
  name: sweep
  job: incipient.pipeline.stages.train_and_evaluate
  summary: incipient.pipeline.summary.compare
  plot:
  - auc_held_out
  - first_warning
  - false_warnings
