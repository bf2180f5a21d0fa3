# @package detectors.rms_d2
_target_: incipient.detectors.indicator.Indicator
transform:
  _target_: incipient.transforms.indicators.RMS
  band: 2
alarm:
  cross_fit: true
