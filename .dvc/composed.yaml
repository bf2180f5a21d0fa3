trainer:
  max_epochs: 200
  accelerator: auto
seed: 0
alarm:
  rule: limit
  false_alarm_rate: 0.0001
  persistence: 3
  release: 10
  cross_fit: false
  wait_while_quieter: true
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
    pool_rule: std
    output: S
    width: 16
    shifts: 4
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
  deep_adkpca:
    _target_: incipient.detectors.kpca.DeepADKPCA
    window_length: 3
    depth: 2
    share: 0.85
    kernel: gaussian
    width: 10.0
    n_reference: 512
    adaptive: true
    refresh_every: 128
    n_admitted: 8
    pause_above: 0.15
    limits: calibrated
    confidence: 0.95
    n_calibration: 8192
    smoothing: 32
    random_state: 0
    transform:
      _target_: incipient.transforms.modes.EmpiricalModes
      n_modes: 4
  rms:
    _target_: incipient.detectors.indicator.Indicator
    transform:
      _target_: incipient.transforms.indicators.RMS
    alarm:
      cross_fit: true
  fault_lines:
    _target_: incipient.detectors.fault_lines.FaultLines
    tolerance: 0.036
    line_growth: 2.0
    level_rise: 3.4
    transform:
      _target_: incipient.transforms.envelope_bands.EnvelopeBands
    alarm:
      rule: cusum
      wait_while_quieter: false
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
  table:
  - auc
  - auc_held_out
  - onset
  - first_warning
  - false_warnings
  - lead_time
  - right
