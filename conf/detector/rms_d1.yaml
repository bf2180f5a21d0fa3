# @package detectors.rms_d1
_target_: incipient.detectors.indicator.Indicator
transform:
  _target_: incipient.transforms.indicators.RMS
  band: 1
alarm:
  cross_fit: true
